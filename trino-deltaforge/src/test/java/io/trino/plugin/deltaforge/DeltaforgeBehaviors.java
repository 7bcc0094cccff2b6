package io.trino.plugin.deltaforge;

import io.trino.testing.TestingConnectorBehavior;

import java.util.Optional;

/**
 * Where this connector differs from what Trino's conformance suites assume.
 */
final class DeltaforgeBehaviors
{
    private DeltaforgeBehaviors() {}

    static Optional<Boolean> declared(TestingConnectorBehavior behavior)
    {
        return switch (behavior) {
            case SUPPORTS_CREATE_OR_REPLACE_TABLE, SUPPORTS_REPORTING_WRITTEN_BYTES -> Optional.of(true);
            // These mean that the engine drops its own step. We use them to skip files, and the engine still does the step.
            case SUPPORTS_PREDICATE_PUSHDOWN, SUPPORTS_LIMIT_PUSHDOWN, SUPPORTS_TOPN_PUSHDOWN -> Optional.of(false);
            // The log answers only count, min and max of whole files
            case SUPPORTS_AGGREGATION_PUSHDOWN -> Optional.of(false);
            // Delta has no materialized views
            case SUPPORTS_CREATE_MATERIALIZED_VIEW -> Optional.of(false);
            default -> Optional.empty();
        };
    }
}

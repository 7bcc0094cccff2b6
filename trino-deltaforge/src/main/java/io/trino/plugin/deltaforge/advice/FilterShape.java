package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.stream.Stream;

/**
 * How one scan filtered a table, without any value.
 *
 * @param alternatives all the terms of one of them hold for each row that the scan wanted
 */
public record FilterShape(List<List<Term>> alternatives)
{
    static final int MAX_TERMS = 6;

    public FilterShape
    {
        alternatives = alternatives.stream().<List<Term>>map(ImmutableList::copyOf).toList();
    }

    Stream<Term> terms()
    {
        return alternatives.stream().flatMap(List::stream);
    }

    Stream<List<String>> columns()
    {
        return terms().map(Term::column).distinct();
    }
}

/**
 * Advises on clustering keys. {@link io.trino.plugin.deltaforge.advice.FilterRecorder} notes how queries filter a table, and
 * {@link io.trino.plugin.deltaforge.advice.Workloads} saves that without the values. {@link io.trino.plugin.deltaforge.advice.Advisor}
 * replays it on a sample that the real core has laid out by each candidate.
 */
package io.trino.plugin.deltaforge.advice;

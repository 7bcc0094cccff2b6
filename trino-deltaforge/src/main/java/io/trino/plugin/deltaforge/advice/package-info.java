/**
 * Advises on clustering keys. It records how queries filter a table, without their values, and replays that on a sample
 * that the real core has laid out by each candidate.
 */
package io.trino.plugin.deltaforge.advice;

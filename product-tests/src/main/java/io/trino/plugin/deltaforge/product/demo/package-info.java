/**
 * The command {@code deltaforge demo}.
 */
package io.trino.plugin.deltaforge.product.demo;

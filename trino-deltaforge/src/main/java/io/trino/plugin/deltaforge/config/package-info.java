/**
 * Error codes. Settings live beside the code that they steer.
 */
package io.trino.plugin.deltaforge.config;

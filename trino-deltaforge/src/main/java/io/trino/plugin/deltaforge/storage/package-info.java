/**
 * File systems: a local disk within its boundary, and the object stores through Trino's libraries.
 * Each can create a file on the condition that it does not exist, which is all that a commit needs.
 */
package io.trino.plugin.deltaforge.storage;

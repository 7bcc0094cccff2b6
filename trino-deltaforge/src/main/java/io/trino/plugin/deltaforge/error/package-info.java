/**
 * The connector's error codes. Each says who must act: the user, or whoever looks after storage or the server.
 */
package io.trino.plugin.deltaforge.error;

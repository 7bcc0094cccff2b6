package com.linkedin.coral.common;

/**
 * Takes the place of Coral, a translator of Hive's views that would bring Hadoop's classes into the plugin.
 * Trino's metastore clients use ViewReaderUtil, and the JVM verifies that class only if it finds an interface of this name.
 */
public interface HiveMetastoreClient {}

package io.trino.plugin.deltaforge.parquet;

import io.trino.plugin.deltaforge.statistics.FileStatistics;

public record WrittenFile(long size, FileStatistics statistics) {}

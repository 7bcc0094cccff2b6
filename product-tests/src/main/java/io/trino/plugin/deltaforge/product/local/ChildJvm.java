package io.trino.plugin.deltaforge.product.local;

import com.google.common.collect.ImmutableList;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A JVM that ends with this one, even if this one is killed.
 */
final class ChildJvm
{
    private ChildJvm() {}

    static ProcessBuilder command(Path directory, List<String> options, String classPath, String mainClass)
    {
        ProcessBuilder command = new ProcessBuilder(ImmutableList.<String>builder()
                .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .add("--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                .add("-XX:+UseG1GC", "-XX:ReservedCodeCacheSize=512m", "-XX:+ExitOnOutOfMemoryError")
                .add("-Daws.disableEc2Metadata=true")
                .addAll(options)
                // Jars first: a class data archive covers only a leading run of them
                .add("-cp", classPath + File.pathSeparator + Project.classes())
                .add(ChildJvm.class.getName(), mainClass)
                .build());
        // Its output goes to a file
        command.environment().put("NO_COLOR", "1");
        // Like the option for AWS above: no client may ask a cloud's metadata service
        command.environment().put("NO_GCE_CHECK", "true");
        return command.directory(directory.toFile());
    }

    /**
     * Asks politely, so that the child can finish a flight recording.
     */
    static void stop(Process process)
    {
        process.destroy();
        process.onExit().join();
    }

    static void main(String[] arguments)
            throws ReflectiveOperationException
    {
        ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
        Thread.ofPlatform().daemon().start(() -> {
            parent.onExit().join();
            Runtime.getRuntime().halt(1);
        });
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
    }
}

package io.trino.plugin.deltaforge.product.local;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import scala.jdk.javaapi.CollectionConverters;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Runs on Spark's class path, and answers each line of JSON on its input with one on its output.
 */
public final class SparkMain
{
    enum Action
    {
        SQL,
        STREAM,
    }

    record Request(Action action, List<String> arguments) {}

    /**
     * One of the two is null.
     */
    record Response(Rows rows, String error) {}

    private SparkMain() {}

    public static void main(String[] arguments)
            throws IOException
    {
        PrintStream output = System.out;
        System.setOut(System.err);
        SparkSession spark = SparkSession.builder().getOrCreate();

        ObjectMapper json = new ObjectMapper();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            output.writeBytes(json.writeValueAsBytes(answer(spark, json.readValue(line, Request.class))));
            output.println();
        }
        spark.stop();
    }

    private static Response answer(SparkSession spark, Request request)
    {
        List<String> arguments = request.arguments();
        try {
            Rows rows = switch (request.action()) {
                case SQL -> collect(spark.sql(arguments.getFirst()));
                case STREAM -> stream(spark, arguments.get(0), arguments.get(1));
            };
            return new Response(rows, null);
        }
        catch (Exception | AssertionError e) {
            e.printStackTrace(System.err);
            return new Response(null, e.toString());
        }
    }

    private static Rows stream(SparkSession spark, String source, String sink)
            throws StreamingQueryException, TimeoutException
    {
        spark.readStream().format("delta").load(source)
                .writeStream().format("delta")
                .option("checkpointLocation", sink + "/_progress")
                .trigger(Trigger.AvailableNow())
                .start(sink)
                .awaitTermination();
        return collect(spark.read().format("delta").load(sink));
    }

    private static Rows collect(Dataset<Row> result)
    {
        return new Rows(List.of(result.columns()), result.collectAsList().stream()
                .map(row -> fields(row).stream().map(value -> Values.text(value, SparkMain::unwrap)).toList())
                .toList());
    }

    private static Object unwrap(Object value)
    {
        return switch (value) {
            case Row row -> fields(row);
            case scala.collection.Seq<?> sequence -> CollectionConverters.asJava(sequence);
            case scala.collection.Map<?, ?> map -> CollectionConverters.asJava(map);
            // As JSON text, which is how Trino shows a variant
            case Object variant when variant.getClass().getSimpleName().equals("VariantVal") -> variant.toString();
            default -> value;
        };
    }

    private static List<Object> fields(Row row)
    {
        return IntStream.range(0, row.size()).mapToObj(row::get).toList();
    }
}

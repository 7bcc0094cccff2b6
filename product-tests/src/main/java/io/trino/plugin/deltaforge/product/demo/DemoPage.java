package io.trino.plugin.deltaforge.product.demo;

import io.trino.plugin.deltaforge.product.demo.Demo.Comparison;
import io.trino.plugin.deltaforge.product.demo.Demo.Cost;

import java.util.List;
import java.util.function.Function;

import static com.google.common.html.HtmlEscapers.htmlEscaper;
import static java.util.stream.Collectors.joining;

final class DemoPage
{
    private DemoPage() {}

    static String html(String pictureBefore, String pictureAfter, List<Comparison> queries)
    {
        return """
               <!doctype html>
               <html lang="en">
               <meta charset="utf-8">
               <title>deltaforge: before and after optimize</title>
               <style>
               body { font: 15px sans-serif; margin: 0 auto; max-width: 1300px; padding: 0 16px; display: flex; flex-wrap: wrap; gap: 0 32px }
               section { flex: 1 1 420px }
               table { width: 100%%; border-collapse: collapse }
               th, td { padding: 6px 8px; border-top: 1px solid #ddd; text-align: right; white-space: nowrap }
               th:first-child, td:first-child { text-align: left; white-space: normal }
               </style>
               %s%s\
               """.formatted(section("Before", pictureBefore, queries, Comparison::before), section("After optimize", pictureAfter, queries, Comparison::after));
    }

    private static String section(String title, String picture, List<Comparison> queries, Function<Comparison, Cost> side)
    {
        String rows = queries.stream().map(query -> row(query.filter(), side.apply(query))).collect(joining());
        return "<section><h2>%s</h2>%s<table><tr><th>Filter<th>Files read<th>Rows read<th>Time\n%s</table></section>\n".formatted(title, picture, rows);
    }

    private static String row(String filter, Cost cost)
    {
        return "<tr><td><code>%s</code><td>%,d<td>%,d<td>%,d ms\n".formatted(htmlEscaper().escape(filter), cost.files(), cost.rows(), cost.time().toMillis());
    }
}

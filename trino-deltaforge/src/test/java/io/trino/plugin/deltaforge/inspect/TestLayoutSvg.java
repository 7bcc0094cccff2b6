package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

import javax.xml.parsers.DocumentBuilderFactory;

import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

final class TestLayoutSvg
        extends AbstractTestQueryFramework
{
    private static final String RED = "#b2182b";
    private static final String BLUE = "#2166ac";

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().build();
    }

    @Test
    void testBoxesLieWhereTheFilesDo()
            throws Exception
    {
        createGrid("grid", 2);
        Document picture = parse(draw("'TEST', 'Grid'"));
        assertThat(boxes(picture, BLUE)).containsExactlyInAnyOrder("M128 536H368V296H128z", "M368 536H608V296H368z", "M128 296H368V56H128z", "M368 296H608V56H368z");
        assertThat(texts(picture)).contains("test.grid", "4 files, each a box", "x", "y", "0", "1999", "4 files");

        Document oneKey = parse(draw("'test', 'grid', ARRAY['Y']"));
        assertThat(attributes(oneKey, "path", "d")).containsExactly("M128 536H368V416H128z", "M128 416H368V296H128z", "M368 296H608V176H368z", "M368 176H608V56H368z");
        assertThat(texts(oneKey)).contains("y").doesNotContain("x");
    }

    @Test
    void testManyFilesStaySmall()
            throws Exception
    {
        OutsideWriter table = createGrid("many", 317);
        // Appends that span the upper right quarter
        table.commit(IntStream.range(0, 20).mapToObj(file -> file("append" + file, 158_500, 158_500, 158_500)).toList());
        String svg = draw("'test', 'many'");
        assertThat(svg.length()).isLessThan(150_000);
        Document picture = parse(svg);
        assertThat(texts(picture)).contains("100,509 files, as their mean health at each place", "100,489 files", "20 files");
        assertThat(boxes(picture, RED)).hasSizeBetween(30 * 30, 31 * 31).contains("M600 64H608V56H600z");
        assertThat(boxes(picture, BLUE)).hasSizeBetween(3600 - 31 * 31, 3600 - 30 * 30).contains("M128 536H136V528H128z");
    }

    @Test
    void testNamesAndValuesStayText()
            throws Exception
    {
        assertUpdate("CREATE TABLE markup (\"<b>&\" varchar, other integer) WITH (clustered_by = ARRAY['<b>&', 'other'])");
        assertUpdate("INSERT INTO markup VALUES ('</text><a>' || chr(1), 1), (']]>%s&amp;', 2)", 2);
        assertUpdate("INSERT INTO markup VALUES ('A', NULL)", 1);
        Document picture = parse(draw("'test', 'markup'"));
        assertThat(texts(picture)).contains("`<b>&`", "</text><a>\uFFFD", "]]>%s&amp;", "1 file, each a box; left out for a key that is always null: 1 file");
        assertThat(elements(picture, "*").map(Node::getNodeName).distinct()).containsOnly("svg", "rect", "text", "g", "path", "line");
    }

    @Test
    void testLongValuesShowWhereTheyDiffer()
            throws Exception
    {
        assertUpdate("CREATE TABLE urls WITH (clustered_by = ARRAY['url']) AS SELECT 'https://example.com/' || page url FROM (VALUES 'about', 'products/and/their/parts') t(page)", 2);
        assertThat(texts(parse(draw("'test', 'urls'")))).contains("…about", "…products/and…");
    }

    @Test
    void testTableWithoutFilesOrKeys()
            throws Exception
    {
        assertUpdate("CREATE TABLE bare (k date)");
        assertQueryFails("SELECT * FROM TABLE(system.layout_svg('test', 'bare'))", "There is no column of test.bare to measure.*");
        assertThat(texts(parse(draw("'test', 'bare', ARRAY['k']")))).contains("0 files, each a box");
    }

    private OutsideWriter createGrid(String name, int side)
    {
        assertUpdate("CREATE TABLE %s (x bigint, y bigint) WITH (clustered_by = ARRAY['x', 'y'])".formatted(name));
        OutsideWriter table = new OutsideWriter(getQueryRunner(), name);
        table.commit(IntStream.range(0, side * side).mapToObj(cell -> file("cell" + cell, cell % side * 1000, cell / side * 1000, 1000)).toList());
        return table;
    }

    private static AddFile file(String name, int x, int y, int width)
    {
        String statistics = "{\"numRecords\":1000,\"minValues\":{\"x\":%s,\"y\":%s},\"maxValues\":{\"x\":%s,\"y\":%s},\"nullCount\":{\"x\":0,\"y\":0}}";
        return AddFile.of(name + ".parquet", Map.of(), 10, 0, statistics.formatted(x, y, x + width - 1, y + width - 1));
    }

    private String draw(String arguments)
    {
        return (String) computeScalar("SELECT svg FROM TABLE(system.layout_svg(%s))".formatted(arguments));
    }

    private static Document parse(String svg)
            throws Exception
    {
        return DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(new InputSource(new StringReader(svg)));
    }

    private static List<String> boxes(Document picture, String color)
    {
        return elements(picture, "path").filter(path -> attribute(path.getParentNode(), "fill").equals(color)).map(path -> attribute(path, "d")).toList();
    }

    private static List<String> attributes(Document picture, String tag, String name)
    {
        return elements(picture, tag).map(element -> attribute(element, name)).toList();
    }

    private static String attribute(Node element, String name)
    {
        return element.getAttributes().getNamedItem(name).getNodeValue();
    }

    private static List<String> texts(Document picture)
    {
        return elements(picture, "text").map(Node::getTextContent).toList();
    }

    private static Stream<Node> elements(Document picture, String tag)
    {
        NodeList nodes = picture.getElementsByTagName(tag);
        return IntStream.range(0, nodes.getLength()).mapToObj(nodes::item);
    }
}

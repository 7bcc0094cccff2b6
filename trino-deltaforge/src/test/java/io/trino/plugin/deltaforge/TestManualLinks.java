package io.trino.plugin.deltaforge;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

final class TestManualLinks
{
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    @Test
    void testLinksLeadSomewhere()
            throws IOException
    {
        List<String> broken = new ArrayList<>();
        for (Path page : pages("..", "../docs")) {
            for (MatchResult link : LOCAL_LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target) || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    broken.add(page.getFileName() + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void testReadmeLinksEveryPage()
            throws IOException
    {
        assertThat(Files.readString(Path.of("../README.md"))).contains(pages("../docs").stream().map(page -> "(docs/%s)".formatted(page.getFileName())).toList());
    }

    // As GitHub makes them
    private static List<String> anchors(Path page)
            throws IOException
    {
        return HEADING.matcher(prose(page)).results()
                .map(heading -> heading.group(1).toLowerCase(ENGLISH).replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page)
            throws IOException
    {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<Path> pages(String... directories)
            throws IOException
    {
        List<Path> pages = new ArrayList<>();
        for (String directory : directories) {
            try (Stream<Path> files = Files.list(Path.of(directory))) {
                files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
            }
        }
        return pages;
    }
}

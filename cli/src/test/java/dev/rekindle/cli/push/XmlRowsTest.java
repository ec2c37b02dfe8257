package dev.rekindle.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.PushClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlRowsTest {
    private static final String MAPPING = """
            tables:
              Items:
                rows: /client/order/item
                columns: {client: /client/@id, placed: ../placed, file: $file}
            """;

    @TempDir
    Path directory;

    @Test
    void aRowTakesValuesFromAroundItWhereverTheyCome() throws Exception {
        String xml = """
                <c:client xmlns:c="urn:c" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" id="7">
                  <order><item note="a, &quot;b&quot;"/>
                    <other><item note="not a row"/></other>
                    <item><note>é<!-- x --><![CDATA[<]]></note></item><placed>monday</placed></order>
                  <order><item><note/></item><item><note xsi:nil="true"/></item></order>
                </c:client>""";

        assertThat(read(xml)).isEqualTo("""
                a.xml,2,7,monday,"a, ""b""\",a.xml
                ,4,7,monday,"é<",a.xml
                ,5,7,,"",a.xml
                ,5,7,,,a.xml
                """);
    }

    @Test
    void aFaultNamesItsLineAndLeavesNoneOfTheFilesRows() throws Exception {
        assertThat(read("<client><order><item/></order>\n<order></client>"))
                .startsWith("a.xml:2: Unexpected close tag");
        assertThat(read("<client><order><item note='a'>\n<note>b</note></item></order></client>"))
                .isEqualTo(
                        "a.xml:2: Column note has more than one value at /client/order/item/note or /client/order/item/@note.");
        assertThat(read("<client><order><item><note>a<b/></note></item></order></client>"))
                .contains("has elements in it");
        assertThat(read("<customer/>")).contains("no path that starts at its root, /customer");
        assertThat(read("")).startsWith("a.xml:1: ");
        assertThat(read("<client>" + "<a>".repeat(100_000))).contains("Depth limit (100)");
    }

    @Test
    void noEntityAndNoDtdIsRead() throws Exception {
        String secret =
                Files.writeString(directory.resolve("secret"), "hush").toUri().toString();
        String dtd = Files.writeString(directory.resolve("outside.dtd"), "<!ENTITY x 'hush'>")
                .toUri()
                .toString();
        String body = "<client><order><item><note>&x;</note></item></order></client>";

        assertThat(read("<!DOCTYPE client [<!ENTITY x SYSTEM '%s'>]>%s".formatted(secret, body)))
                .contains("never read")
                .doesNotContain("hush");
        assertThat(read("<!DOCTYPE client SYSTEM '%s'>%s".formatted(dtd, body)))
                .contains("entity \"x\"")
                .doesNotContain("hush");
        assertThat(read("<!DOCTYPE client SYSTEM 'absent.dtd'>" + body.replace("&x;", "y")))
                .isEqualTo("a.xml,1,,,y,a.xml\n");
    }

    @Test
    void aMappingsFaultsHaveTheirLines() {
        assertThatThrownBy(() -> plan(MAPPING.replace("../placed", "//placed")))
                .hasMessageContaining("mapping.yaml:4: A path is");
        assertThatThrownBy(() -> plan(MAPPING.replace("placed:", "plaecd:")))
                .hasMessageContaining(":4: items has no column plaecd");
        assertThatThrownBy(() -> plan(MAPPING.replace("rows:", "row:")))
                .hasMessageContaining(":3: There is no field \"row\"");
        assertThatThrownBy(() -> plan(MAPPING.replace("/client/@id", "@id"))).hasMessageContaining("Put quotes around");
        assertThatThrownBy(() -> plan(MAPPING.replace("/client/@id", "/other/@id")))
                .hasMessageContaining("must start at /client");
    }

    private XmlPlan plan(String mapping) throws IOException {
        List<PushClient.Column> columns = Stream.of("client", "placed", "note", "file")
                .map(name -> new PushClient.Column(name, "text", false))
                .toList();
        return new XmlPlan(
                XmlMapping.read(Files.writeString(directory.resolve("mapping.yaml"), mapping)),
                Map.of("items", new PushClient.Table(columns, List.of())));
    }

    /** The fault, if there is one, and then the CSV. */
    private String read(String xml) throws IOException, InterruptedException {
        XmlRows rows = new XmlRows(plan(MAPPING));
        Optional<String> fault = rows.read("a.xml", new ByteArrayInputStream(xml.getBytes(UTF_8)), () -> {});
        return fault.orElse("") + new String(rows.take().get(0), UTF_8);
    }
}

package dev.rekindle.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.catalog.Fault;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsTest {
    private final Rig rig = new Rig("""
            {kind: Group, name: north, groups: sales}
            {kind: Group, name: sales, groups: staff}
            {kind: User, name: viewer, groups: north}
            {kind: User, name: editor, groups: [staff, editors]}
            {kind: User, name: stranger}
            {kind: Folder, name: top}
            {kind: Folder, name: plain, folder: top}
            {kind: Folder, name: guarded, folder: top}
            {kind: Folder, name: audited, folder: top, properties: {auditReads: true}}
            {kind: Folder, name: plumbing, folder: top}
            {kind: Folder, name: outside}
            {kind: Query, name: open, folder: plain, source: shop, sql: select 1}
            {kind: Query, name: closed, folder: guarded, source: shop, sql: select 2}
            {kind: Query, name: watched, folder: audited, source: shop, sql: select 3}
            {kind: Query, name: flagged, folder: plain, source: shop, sql: select 4, properties: {auditReads: true}}
            {kind: Query, name: foreign, folder: outside, source: shop, sql: select 5}
            {kind: Grant, name: a, on: Folder/top, to: {groups: staff}, access: read-only, folder: top}
            {kind: Grant, name: b, on: Folder/top, to: {groups: editors}, access: read-write}
            {kind: Grant, name: c, on: Folder/guarded, to: {groups: sales}, access: deny}
            {kind: Grant, name: d, on: Query/closed, to: {users: viewer}, access: read-write}
            {kind: Grant, name: e, on: Source/shop, to: {groups: editors}, access: read-only}
            """);

    @Test
    void announcingIsGrantedApartFromReading() {
        rig.apply("{kind: Grant, name: f, on: Source/shop, to: {users: [stranger, editor]}, access: announce}");
        assertThat(rig.as("stranger").mayAnnounce("shop")).isTrue();
        assertThat(rig.as("stranger").mayQuery("shop")).isFalse();
        assertThat(rig.as("editor").mayAnnounce("shop")).isTrue();
        assertThat(rig.as("editor").mayQuery("shop")).isTrue();
        assertThat(rig.as("viewer").mayAnnounce("shop")).isFalse();

        rig.apply("{kind: Grant, name: g, on: Source/shop, to: {groups: editors}, access: deny}");
        assertThat(rig.as("editor").mayAnnounce("shop")).isFalse();
    }

    @Test
    void grantsInheritThroughFoldersAndGroupsAndDenyWins() {
        assertThat(rig.as("viewer").mayRead(rig.entity("Query", "open"))).isTrue();
        assertThat(rig.as("viewer").mayWrite(rig.entity("Query", "open"))).isFalse();
        assertThat(rig.as("viewer").mayRead(rig.entity("Query", "closed"))).isFalse();
        assertThat(rig.as("viewer").mayRead(rig.entity("Query", "foreign"))).isFalse();
        assertThat(rig.as("stranger").mayRead(rig.entity("Query", "open"))).isFalse();
        assertThat(rig.visitor(List.of("north"), Map.of()).mayRead(rig.entity("Query", "open")))
                .isTrue();

        rig.apply("{kind: Group, name: sales}");
        assertThat(rig.as("viewer").mayRead(rig.entity("Query", "open"))).isFalse();
    }

    @Test
    void otherKindsAreForAdministratorsWhereverTheyLie() {
        assertThat(rig.as("editor").mayRead(rig.entity("Grant", "a"))).isFalse();
        assertThat(rig.as("editor").mayWrite(rig.entity("Grant", "a"))).isFalse();
        assertThat(rig.as("editor").mayRead(rig.entity("Source", "shop"))).isFalse();
        assertThat(rig.as("editor").mayQuery("shop")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"other", "absent"})
    void aForbiddenSourceLooksLikeAnUnknownOne(String source) {
        assertThatThrownBy(() -> rig.as("editor").permit(new Query(source, "select 1"), Freshness.BOUNDED))
                .hasMessage("There is no source named \"%s\" that you may query.", source);
        assertThat(rig.as("editor").mayConnect(source)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | {kind: Query, name: new, folder: plain, source: shop, sql: select 1}
            false | {kind: Query, name: new, folder: plain, source: other, sql: select 1}
            false | {kind: Query, name: new, folder: outside, source: shop, sql: select 1}
            false | {kind: Query, name: new, source: shop, sql: select 1}
            true  | {kind: Query, name: open, folder: guarded, source: shop, sql: select 1}
            false | {kind: Query, name: open, folder: outside, source: shop, sql: select 1}
            false | {kind: Query, name: foreign, folder: plain, source: shop, sql: select 5}
            false | {kind: Query, name: closed, folder: plain, source: shop, sql: select 2}
            false | {kind: Query, name: watched, folder: plain, source: shop, sql: select 3}
            false | {kind: Query, name: flagged, folder: plain, source: shop, sql: select 4}
            false | {kind: Folder, name: audited, folder: top}
            false | {kind: Folder, name: outside, folder: top}
            true  | {kind: Folder, name: plumbing, folder: plain}
            true  | {kind: Dashboard, name: new, folder: plain, tiles: [{query: open}]}
            false | {kind: Dashboard, name: new, folder: plain, tiles: [{query: open}, {query: foreign}]}
            """)
    void anEditorCannotWidenAccessOrEndAuditing(boolean allowed, String definition) {
        assertThat(rig.as("editor").mayWrite(Rig.entities(definition).get(0))).isEqualTo(allowed);
    }

    @Test
    void aFolderThatHoldsASourceStaysWhereItIs() {
        rig.apply("{kind: Source, name: third, folder: plumbing, url: 'postgresql://app@localhost/third'}");
        assertThat(rig.as("editor").mayQuery("third")).isTrue();
        assertThat(rig.as("editor")
                        .mayWrite(Rig.entities("{kind: Folder, name: plumbing, folder: plain}")
                                .get(0)))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name         | {kind: User, name: admin}
            groups       | {kind: Group, name: staff, groups: north}
            folder       | {kind: Folder, name: top, folder: plain}
            on           | {kind: Grant, name: x, on: User/viewer, to: {users: a}, access: deny}
            on           | {kind: Grant, name: x, on: top, to: {users: a}, access: deny}
            on           | {kind: Grant, name: x, on: Folder/absent, to: {users: a}, access: deny}
            to           | {kind: Grant, name: x, on: Folder/top, to: {users: []}, access: deny}
            table        | {kind: Rule, name: x, source: shop, table: a.b.c, to: {users: a}, hide: c}
            filter       | {kind: Rule, name: x, source: shop, table: t, to: {users: a}}
            filter       | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, filter: "a) or (true"}
            filter       | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, filter: "a; select 1"}
            filter       | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, filter: "a = $1"}
            filter       | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, filter: "a = :groups"}
            filter       | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, filter: "a = 'open"}
            masks.c      | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, masks: {c: "1, 2"}}
            masks.C      | {kind: Rule, name: x, source: shop, table: t, to: {users: a}, masks: {c: "1", C: "2"}}
            role         | {kind: Mapping, name: x, source: shop, to: {users: a}, role: none}
            maySet.settings | {kind: Mapping, name: x, source: shop, to: {users: a}, maySet: {settings: Role}}
            settings.statement_timeout | {kind: Mapping, name: x, source: shop, to: {users: a}, settings: {statement_timeout: 1s}}
            maySet.settings | {kind: Mapping, name: x, source: shop, to: {users: a}, maySet: {settings: time_zone}}
            properties   | {kind: User, name: x, properties: {auditReads: true}}
            to.groups[1] | {kind: Grant, name: x, on: Folder/top, to: {groups: [a, " temps "]}, access: deny}
            groups[0]    | {kind: User, name: x, groups: "temps\\u00a0"}
            rate         | {kind: Limit, name: x, to: {users: a}, rate: 0}
            sql          | {kind: Query, name: x, source: shop, sql: "select :a"}
            sql          | {kind: Query, name: x, source: shop, sql: "select $1"}
            sql          | {kind: Query, name: x, source: shop, sql: "delete from t"}
            parameters.a | {kind: Query, name: x, source: shop, sql: "select 1", parameters: {a: {type: text}}}
            parameters.a | {kind: Query, name: x, source: shop, sql: "select :a", parameters: {a: {type: date, default: 1/2/3}}}
            tiles[1].name | {kind: Dashboard, name: x, tiles: [{query: open}, {query: open}]}
            tiles[0].values.a | {kind: Dashboard, name: x, tiles: [{query: open, values: {a: 1}}]}
            """)
    void aFaultyDefinitionIsRefusedAtItsField(String field, String definition) {
        assertThat(rig.faults(definition)).map(Fault::field).first().isEqualTo(field);
    }
}

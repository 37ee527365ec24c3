package cuzk4j.engine.history;

import cuzk4j.filecoin.model.ProofKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A {@link JobQuery} in SQL. The operator's text is only ever a bound value. */
final class FileSearch {
    private static final String ANY = " IN (SELECT value FROM json_each(?))";
    private static final String NUMBERED = "serial IN (SELECT job FROM numbers WHERE %s number" + ANY + ")";

    private final StringBuilder sql = new StringBuilder(" FROM jobs");
    private final List<Object> values = new ArrayList<>();

    /** @param passedOver the serials of the rows that are out of date */
    FileSearch(JobQuery query, Collection<Long> passedOver) {
        // The planner would rather walk the whole index by time than sort the few rows that the numbers give.
        sql.append(query.sectors().isEmpty() && query.numbers().isEmpty() ? "" : " NOT INDEXED");
        sql.append(" WHERE ended >= ?");
        values.add(JobRows.micros(query.since()));
        anyOf(
                "outcome" + ANY,
                query.states().stream().map(state -> '"' + state + '"').toList());
        anyOf("miner" + ANY, query.miners());
        anyOf(NUMBERED.formatted("is_sector AND"), query.sectors());
        anyOf(NUMBERED.formatted(""), query.numbers());
        if (!passedOver.isEmpty()) {
            anyOf("(serial < " + Collections.min(passedOver) + " OR serial NOT" + ANY + ")", passedOver);
        }
        for (String word : query.words()) {
            sql.append(" AND instr(words, ?)");
            values.add(word);
        }
    }

    /** Adds the matching rows to a result. */
    static void run(Sqlite file, Collection<Long> passedOver, SearchResult found) throws SQLException {
        SearchResult.Request request = found.request;
        FileSearch all = new FileSearch(request.query(), passedOver);
        List<ListedJob.Ended> newest = new ArrayList<>();
        all.select(file, newest(request.limit() + 1), row -> newest.add(JobRows.read(row)));
        if (newest.size() <= request.limit()) {
            newest.forEach(found::add);
            return;
        }
        newest.forEach(found::list);
        all.select(file, "SELECT count(*) %s", row -> found.count(row.getLong(1)));
        new FileSearch(request.query().endedSince(found.dayStart), passedOver)
                .select(
                        file,
                        "SELECT count(*), ended, outcome %s GROUP BY ended / "
                                + SearchResult.QUARTER_HOUR.toNanos() / 1000 + ", outcome",
                        row -> found.chart(JobRows.ended(row), JobRows.outcome(row), row.getLong(1)));
        if (request.summary()) {
            all.select(
                    file,
                    "SELECT count(*), miner, kind, outcome, sum(card) AS card %s GROUP BY miner, kind, outcome",
                    row -> found.total(
                            row.getLong("miner"),
                            ProofKind.parse(row.getString("kind")),
                            JobRows.outcome(row),
                            row.getLong(1),
                            JobRows.duration(row, "card")));
        }
    }

    static String newest(int limit) {
        return "SELECT * %s ORDER BY ended DESC, serial DESC LIMIT " + limit;
    }

    /** @param statement has {@code %s} in place of its FROM and WHERE */
    void select(Sqlite file, String statement, Sqlite.RowReader reader) throws SQLException {
        file.query(statement.formatted(sql), values, reader);
    }

    /** A list is bound as one JSON array, so that its length meets no limit of SQLite's. */
    private void anyOf(String condition, Collection<?> items) {
        if (!items.isEmpty()) {
            sql.append(" AND ").append(condition);
            values.add(List.copyOf(items).toString());
        }
    }
}

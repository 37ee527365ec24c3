package cuzk4j.command.terminal;

import cuzk4j.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows of text in aligned columns. A cell cannot move the cursor, whoever wrote it: control characters are replaced. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table row(Object... cells) {
        rows.add(Stream.of(cells).map(cell -> Text.oneLine(cell.toString())).toList());
        return this;
    }

    /** These rows behind one more column, which has a cell for each. */
    public Table behind(List<?> column) {
        Table wider = new Table();
        for (int i = 0; i < rows.size(); i++) {
            wider.row(Stream.concat(Stream.of(column.get(i)), rows.get(i).stream())
                    .toArray());
        }
        return wider;
    }

    /** The rows, each ending in a newline. */
    @Override
    public String toString() {
        return rows.stream().map(this::line).collect(Collectors.joining());
    }

    private String line(List<String> cells) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < cells.size() - 1; column++) {
            String cell = cells.get(column);
            line.append(cell).repeat(' ', width(column) - cell.length() + 2);
        }
        return line.append(cells.getLast()).toString().stripTrailing() + "\n";
    }

    /** A row's last cell may run long without widening its column. */
    private int width(int column) {
        return rows.stream()
                .filter(row -> column < row.size() - 1)
                .mapToInt(row -> row.get(column).length())
                .max()
                .orElse(0);
    }
}

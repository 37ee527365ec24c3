package cuzk4j.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import cuzk4j.command.terminal.FailureText;
import cuzk4j.cuda.bench.Neighbour;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.groth16.backend.CardId;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;

/**
 * The neighbour's process. It says when it holds its share, and then answers each order on its standard input with one
 * line: the bytes that it took. Any other line is the reason why it failed.
 */
public final class NeighbourMain {
    static final String TAKE = "take";
    static final String FREE = "free";

    private NeighbourMain() {}

    /** Runs on this process's own Java and jars. */
    static List<String> command(CardId card, long leaveBytes) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Xmx64m",
                "-XX:-UsePerfData",
                "-Xlog:disable",
                "-cp",
                System.getProperty("java.class.path"),
                NeighbourMain.class.getName(),
                card.name(),
                Long.toString(leaveBytes));
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (Neighbour neighbour =
                Neighbour.open(Cuda.find(CardId.parse(arguments[0])).ordinal(), Long.parseLong(arguments[1]))) {
            System.out.println(0);
            for (String order = orders.readLine(); order != null; order = orders.readLine()) {
                if (order.equals(TAKE)) {
                    System.out.println(neighbour.takeAll());
                } else {
                    neighbour.free();
                    System.out.println(0);
                }
            }
        } catch (RuntimeException e) {
            System.out.println(FailureText.describe(e));
        }
    }
}

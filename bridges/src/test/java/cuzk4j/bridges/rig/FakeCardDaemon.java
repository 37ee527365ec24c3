package cuzk4j.bridges.rig;

import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The real daemon in a process of its own, on a fake card whose proofs verify. */
public final class FakeCardDaemon {
    public enum Card {
        SOUND,
        /** Takes jobs, and finishes none. */
        STUCK
    }

    private FakeCardDaemon() {}

    public static String address(Path directory) {
        return "unix://" + directory.resolve("cuzk.sock");
    }

    public static JavaProcess start(Path directory, Card card) throws IOException {
        return new JavaProcess(directory, Map.of(), FakeCardDaemon.class, directory.toString(), card.name());
    }

    static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        FakeCard card = new FakeCard(0);
        if (Card.valueOf(arguments[1]) == Card.STUCK) {
            card.holdLoads();
            card.hold(Lane.BULK);
        }
        Config config = Config.defaults(Map.of("daemon.listen", address(directory), "memory.total_budget", "16GiB"));
        Logging.configure(config);
        System.exit(Daemon.serve(
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(card.spec()),
                        ParameterStore.seeded(directory, 1))));
    }
}

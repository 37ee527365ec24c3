package cuzk4j.command.session;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.FailureText;
import cuzk4j.cuda.CudaBackend;
import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.math.Workers;
import cuzk4j.math.ffi.Processor;
import cuzk4j.server.config.Config;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where proofs are computed. */
public enum BackendKind {
    CUDA,
    CPU;

    public static BackendKind parse(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "cuda", "gpu" -> CUDA;
            case "cpu" -> CPU;
            default -> throw new IllegalArgumentException("unknown back end '" + text + "': expected cuda or cpu");
        };
    }

    /** The user's choice, or else a card if there is one. Says what it chose for the user. */
    public static BackendKind choose(@Nullable BackendKind wanted, PrintWriter err) {
        if (wanted != null) {
            return wanted;
        }
        Optional<String> noCard = Cuda.unavailableReason();
        err.println(noCard.map(reason -> "back end: cpu, since " + reason).orElse("back end: cuda"));
        return noCard.isPresent() ? CPU : CUDA;
    }

    /** The configured cards, none of them open yet. The CPU counts as one card. */
    public List<CardSpec> cards(Config config) {
        Processor.require();
        if (this == CPU) {
            return List.of(new CardSpec(
                    CardId.numbered(0), CpuBackend::new, config.cards().kindsOfAll()));
        }
        CudaOptions options = new CudaOptions(config.cardCapBytes(), config.cardHeadroomBytes());
        PinnedCache cache = new PinnedCache();
        return config.cards()
                .among(present(), card -> new CudaBackend(Cuda.find(card).ordinal(), options, cache));
    }

    /** The first configured card that is there, answers and is new enough, for work that needs no engine. */
    public CardSpec firstUsable(Config config) {
        List<CardSpec> cards = cards(config);
        if (this == CPU) {
            return cards.getFirst();
        }
        List<String> faults = new ArrayList<>();
        for (CardSpec card : cards) {
            try {
                Cuda.find(card.id());
                return card;
            } catch (DeviceException e) {
                faults.add(FailureText.describe(e));
            }
        }
        throw new CommandFailure(String.join("\n", faults));
    }

    public Backend openFirst(Config config) {
        return firstUsable(config).open().apply(Workers.common());
    }

    private static List<CardId> present() {
        try {
            return Cuda.cards();
        } catch (DeviceException e) {
            throw new CommandFailure(
                    "no card can be used: " + FailureText.describe(e)
                            + " Or pass --backend cpu, which is too slow for full-size sectors.",
                    e);
        }
    }
}

package cuzk4j.command.session;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.cuda.CudaBackend;
import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.cuda.driver.CudaDevice;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.math.Workers;
import cuzk4j.math.ffi.Processor;
import cuzk4j.server.config.Config;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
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
        List<CudaDevice> devices = Cuda.devices();
        err.println(
                devices.isEmpty()
                        ? "back end: cpu, since " + whyNoCard()
                        : "back end: cuda, with " + devices.getFirst().name());
        return devices.isEmpty() ? CPU : CUDA;
    }

    public static String whyNoCard() {
        return Cuda.unavailableReason().orElse("the driver shows no card");
    }

    /** The configured cards, none of them open yet. The CPU counts as one card. */
    public List<CardSpec> cards(Config config) {
        Processor.require();
        if (this == CPU) {
            return List.of(new CardSpec(CpuBackend::new, config.kindsOfAllCards()));
        }
        List<Integer> present = Cuda.devices().stream().map(CudaDevice::ordinal).toList();
        if (present.isEmpty()) {
            throw new CommandFailure("no card can be used: " + whyNoCard()
                    + ". Install the NVIDIA driver, or pass --backend cpu, which is too slow for full-size sectors.");
        }
        CudaOptions options = new CudaOptions(config.cardCapBytes(), config.cardHeadroomBytes());
        PinnedCache cache = new PinnedCache();
        return config.cards(present, (ordinal, _) -> new CudaBackend(ordinal, options, cache));
    }

    /** The first configured card, for work that needs no engine. */
    public Backend openFirst(Config config) {
        return cards(config).getFirst().open().apply(Workers.common());
    }
}

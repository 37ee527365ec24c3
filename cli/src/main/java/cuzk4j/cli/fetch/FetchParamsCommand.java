package cuzk4j.cli.fetch;

import cuzk4j.cli.options.ConfigOptions;
import cuzk4j.cli.options.KindOptions;
import cuzk4j.cli.terminal.Subcommand;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.params.ParameterManifest;
import cuzk4j.filecoin.params.ParameterStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fetch-params",
        description = "Download Filecoin's parameter files for a sector size. Run it again to resume.")
public final class FetchParamsCommand extends Subcommand {
    /** The one that Curio uses. */
    private static final String GATEWAY = "https://pub-08ae819c828244bdbe5f615fd8c5e144.r2.dev/ipfs/";

    @Parameters(paramLabel = "SIZE", description = "2k, 8m, 512m, 32g or 64g.")
    private SectorSize size;

    @Mixin
    private KindOptions kinds;

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description =
                    "Where the files go (default: srs.param_cache, FIL_PROOFS_PARAMETER_CACHE or /data/zk/params).")
    private @Nullable Path directory;

    @Option(
            names = "--gateway",
            paramLabel = "URL",
            description = "Default: IPFS_GATEWAY, or else the one that Curio uses.")
    private String gateway = System.getenv().getOrDefault("IPFS_GATEWAY", "");

    @Mixin
    private ConfigOptions config;

    @Override
    protected void run() throws IOException, InterruptedException {
        String base = gateway.isBlank() ? GATEWAY : gateway.strip();
        require(
                base.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?"),
                "the gateway must be a URL such as https://HOST/ipfs/, not '" + base + "'");
        List<Path> directories = directory == null
                ? ParameterStore.searchPath(config.load().paramCache(), System.getenv())
                : List.of(directory);
        ParameterFetcher fetcher =
                new ParameterFetcher(URI.create(base.endsWith("/") ? base : base + "/"), directories, out(), err());
        ParameterManifest manifest = ParameterManifest.official();
        for (CircuitId id : kinds.circuits(size)) {
            fetcher.fetch(id + ".vk", manifest.verifyingKey(id));
            fetcher.fetch(id + ".params", manifest.parameters(id));
        }
    }
}

package cuzk4j.fetch;

import com.google.common.base.Splitter;
import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.options.KindOptions;
import cuzk4j.command.options.ParameterOptions;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.support.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fetch-params",
        description = "Download Filecoin's parameter files for a sector size. Run it again to resume.")
public final class FetchParamsCommand extends Subcommand {
    /** ChainSafe's mirror, which Forest uses, Lotus's gateway, and Curio's. */
    private static final String GATEWAYS = String.join(
            ",",
            "https://filecoin-proofs.chainsafe.dev/ipfs/",
            "https://proofs.filecoin.io/ipfs/",
            "https://pub-08ae819c828244bdbe5f615fd8c5e144.r2.dev/ipfs/");

    @Parameters(paramLabel = "SIZE", description = "2k, 8m, 512m, 32g or 64g.")
    private SectorSize size;

    @Mixin
    private KindOptions kinds;

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description = "Where the files go (default: srs.param_cache, FIL_PROOFS_PARAMETER_CACHE, or else"
                    + " /data/zk/params if it exists, or else /var/tmp/filecoin-proof-parameters, where Curio looks).")
    private @Nullable Path directory;

    @Option(
            names = "--gateway",
            paramLabel = "URL",
            description = "Repeat it, or use commas, to download from several at once"
                    + " (default: IPFS_GATEWAY, or else those of Forest, Lotus and Curio).")
    private List<String> gateways = List.of();

    @Option(names = "--connections", paramLabel = "N", description = "To all gateways together, up to 32 (default: 8).")
    private int connections = 8;

    @Mixin
    private ConfigOptions config;

    @Override
    protected void run() throws IOException, InterruptedException, GeneralSecurityException {
        require(connections >= 1 && connections <= 32, "--connections must be from 1 to 32");
        List<HttpUrl> urls = urls();
        List<PublishedFile> files = new ArrayList<>();
        for (CircuitId id : kinds.circuits(size)) {
            files.addAll(PublishedFile.of(id));
        }
        FetchPace pace = FetchPace.of(connections);
        try (HostNetwork network = new HostNetwork(System.getenv(), pace)) {
            new ParameterFetcher(urls.stream().map(network::gateway).toList(), destinations(), pace, out(), err())
                    .fetch(files);
        }
    }

    private List<HttpUrl> urls() {
        String list =
                gateways.isEmpty() ? System.getenv().getOrDefault("IPFS_GATEWAY", "") : String.join(",", gateways);
        List<HttpUrl> urls = new ArrayList<>();
        for (String text : Splitter.onPattern("[,\\s]").omitEmptyStrings().split(list.isBlank() ? GATEWAYS : list)) {
            require(
                    text.matches("(?i)https?://.*") && HttpUrl.parse(text) != null,
                    (gateways.isEmpty() ? "IPFS_GATEWAY" : "the gateway")
                            + " must be a URL such as https://HOST/ipfs/, not '" + Text.oneLine(text) + "'");
            urls.add(HttpUrl.get(text));
        }
        require(!urls.isEmpty(), "the list of gateways is empty");
        return urls.stream().distinct().toList();
    }

    private Destinations destinations() {
        if (directory != null) {
            return new Destinations(List.of(directory), true);
        }
        Optional<Path> configured = config.load(err()).paramCache();
        Optional<Path> variable = ParameterOptions.cacheVariable(System.getenv());
        return new Destinations(
                ParameterStore.searchPath(configured, variable), configured.isPresent() || variable.isPresent());
    }
}

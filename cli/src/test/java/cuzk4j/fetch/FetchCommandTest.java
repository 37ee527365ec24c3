package cuzk4j.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cli.Cli;
import java.io.IOException;
import java.nio.file.Path;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;

/** The downloader through the command line. It is in the downloader's package to use that module's gateways. */
class FetchCommandTest extends FetchFixture {
    @Test
    void theCommandAsksEveryGatewayAndNamesEachFault() throws IOException {
        LoopbackGateway first = gateway(new byte[3076], null, call -> call.status(404));
        LoopbackGateway second = gateway(new byte[3076], null, call -> call.status(403));
        String withoutSlash = second.url().toString().replaceFirst("/$", "");
        Cli.run(
                        "fetch-params",
                        "2k",
                        "--kinds",
                        "wpost",
                        "--params",
                        ours,
                        "--gateway",
                        first.url() + "," + withoutSlash)
                .failed(1, "wpost-2k.vk", first.url() + ": it answers with status 404", "status 403");
        assertThat(ours).isEmptyDirectory();
    }

    @Test
    void otherBytesNeverGetAnOfficialName() throws IOException {
        LoopbackGateway gateway = gateway(new byte[3076], null, LoopbackGateway.Call::honestly);
        Cli.run("fetch-params", "2k", "--kinds", "wpost", "--params", ours, "--gateway", gateway.url())
                .failed(1, "published digest");
        assertThat(ours).isEmptyDirectory();
    }

    @Test
    void theConfigurationsWarningsComeBeforeTheDownload() throws IOException {
        LoopbackGateway gateway = gateway(new byte[3076], null, call -> call.status(404));
        Path typo = ours.resolve("typo.toml");
        String place = "--set=srs.param_cache=" + ours;
        Cli.run("fetch-params", "2k", "--kinds", "wpost", "-c", typo, place, "--gateway", gateway.url())
                .failed(1, "warning: " + typo + " does not exist");
    }

    @Test
    void wrongUsageIsRefused() throws IOException {
        HttpUrl url = honest().url();
        Cli.run("fetch-params", "2k", "--params", ours, "--gateway", url.host() + ":" + url.port())
                .failed(2, "must be a URL");
        Cli.run("fetch-params", "2k", "--params", ours, "--gateway", url, "--connections", 0)
                .failed(2, "from 1 to 32");
    }
}

package cuzk4j.bridges.lotus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import cuzk4j.bridges.rpc.RpcUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses and CIDs as Lotus writes them. No address here is called. */
class LotusSpellingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        t.k:/ip4/192.0.2.5/tcp/2345/http            | http://192.0.2.5:2345/rpc/v0
        MINER_API_INFO=t.k:/ip4/192.0.2.5/tcp/2345  | http://192.0.2.5:2345/rpc/v0
        t.k:/ip4/192.0.2.5/tcp/2345                 | http://192.0.2.5:2345/rpc/v0
        t.k:/ip4/192.0.2.5/tcp/2345/https           | http://192.0.2.5:2345/rpc/v0
        t.k:/ip6/2001:db8::5/tcp/2345/ws            | http://[2001:db8::5]:2345/rpc/v0
        t.k:/dns/miner.example/tcp/443/wss          | https://miner.example:443/rpc/v0
        t.k:/dns4/miner.example/tcp/443/tls/http    | https://miner.example:443/rpc/v0
        t.k:/dns/miner.example/tcp/443/tls/sni/m/ws | https://miner.example:443/rpc/v0
        t.k:/ip4/192.0.2.5/tcp/2345/p2p/12D3KooWtls | http://192.0.2.5:2345/rpc/v0
        t.k:/ip6zone/eth0/ip6/fe80::5/tcp/2345/http | http://[fe80::5%eth0]:2345/rpc/v0
        t.k:/dns/miner.example                      | http://miner.example/rpc/v0
        t.k:/dns/lotus_miner/tcp/2345/http          | http://lotus_miner:2345/rpc/v0
        t.k:http://lotus_miner:2345                 | http://lotus_miner:2345/rpc/v0
        t.k:HTTP://me:secret@miner.example?key=1    | http://miner.example/rpc/v0
        t.k:http://[fe80::5%25eth0]:2345            | http://[fe80::5%eth0]:2345/rpc/v0
        t.k:ws://miner.example:2345                 | http://miner.example:2345/rpc/v0
        t.k:http://[2001:db8::5]:2345/              | http://[2001:db8::5]:2345/rpc/v0
        t.k:wss://miner.example/f01000              | https://miner.example/f01000/rpc/v0
        t.k:https://one.example,u:http://two.example | https://one.example/rpc/v0
        """)
    void apiInfoNamesAUrlAndAToken(String apiInfo, String url) throws MinerException {
        MinerAddress address =
                MinerFinder.of(Map.of("MINER_API_INFO", apiInfo + "\r")).find();
        assertThat(address).hasToString(url);
        assertThat(address.token()).isEqualTo("t.k");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        secret                                       | must be TOKEN:ADDRESS
        /ip6/::1/tcp/2345/http                       | must be TOKEN:ADDRESS
        http://miner.example:2345                    | must be TOKEN:ADDRESS
        FULLNODE_API_INFO=secret:/ip4/192.0.2.5/tcp/1 | of the chain node
        MINER_API_INFO="secret:/ip4/192.0.2.5/tcp/1" | quotation mark
        "secret:/ip4/192.0.2.5/tcp/1"                | quotation mark
        secret:/ip4/192.0.2.5/tcp/http               | neither a multiaddr
        secret too:/ip4/192.0.2.5/tcp/1              | has a space
        secret:miner.example:2345                    | neither a multiaddr
        secret:/ip4/192.0.2.5/tcp/99999              | neither a multiaddr
        /ip4/192.0.2.5/tcp/1:secret                  | must be TOKEN:ADDRESS
        other:secret:/ip4/192.0.2.5/tcp/1            | neither a multiaddr
        """)
    void wrongApiInfoIsExplainedAndNotQuoted(String apiInfo, String reason) {
        assertThatThrownBy(() -> MinerFinder.of(Map.of("MINER_API_INFO", apiInfo)))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        203.0.113.7:13456                | http://203.0.113.7:13456/rpc/v0
        [2001:db8::7]:3456               | http://[2001:db8::7]:3456/rpc/v0
        prover_1:3456                    | http://prover_1:3456/rpc/v0
        https://proxy.example/one/rpc/v0 | https://proxy.example/one/rpc/v0
        /ip4/203.0.113.7/tcp/3456/http   | http://203.0.113.7:3456/rpc/v0
        """)
    void anAnnouncedAddressBecomesAUrl(String text, String url) {
        assertThat(RpcUrl.announced(text)).hasToString(url);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0:3456", "[::]:3456", "prover", ":3456", "prover:99999", "/run/worker.sock", ""})
    void anAddressThatNoMinerCanCallIsNotAnnounced(String text) {
        assertThatThrownBy(() -> RpcUrl.announced(text)).hasMessageContaining("HOST:PORT");
    }

    @Test
    void variablesComeBeforeFoldersAndNewNamesBeforeOldOnes(@TempDir Path home) throws Exception {
        Map<String, String> environment = new HashMap<>(Map.of("HOME", home.toString()));
        assertThatThrownBy(() -> MinerFinder.of(environment)).hasMessageContainingAll("MINER_API_INFO", ".lotusminer");
        for (String folder : new String[] {".lotusminer", "old", "new"}) {
            Files.writeString(Files.createDirectory(home.resolve(folder)).resolve("token"), folder);
            Files.writeString(home.resolve(folder).resolve("api"), "/ip4/192.0.2.5/tcp/2345/http\n");
        }
        assertThat(MinerFinder.of(environment).find().token()).isEqualTo(".lotusminer");
        environment.put("LOTUS_STORAGE_PATH", home.resolve("old").toString());
        assertThat(MinerFinder.of(environment).find().token()).isEqualTo("old");
        environment.put("LOTUS_MINER_PATH", "~/new");
        assertThat(MinerFinder.of(environment).find().token()).isEqualTo("new");
        environment.put("STORAGE_API_INFO", "storage:http://miner.example");
        assertThat(MinerFinder.of(environment).find().token()).isEqualTo("storage");
        environment.put("MINER_API_INFO", "miner:http://miner.example");
        assertThat(MinerFinder.of(environment).find().token()).isEqualTo("miner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "\r\n"})
    void theMinersFilesMayEndTheirLines(String end, @TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("token"), "t.k" + end);
        Files.writeString(folder.resolve("api"), "/ip4/192.0.2.5/tcp/2345/http" + end);
        MinerAddress address =
                MinerFinder.of(Map.of("LOTUS_MINER_PATH", folder.toString())).find();
        assertThat(address).hasToString("http://192.0.2.5:2345/rpc/v0");
        assertThat(address.token()).isEqualTo("t.k");
    }

    /** Lotus prints the address that the miner listens on. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        /ip4/127.0.0.1/tcp/2345/http | http://127.0.0.1:2345/rpc/v0 | true
        /ip4/0.0.0.0/tcp/2345/http   | http://127.0.0.1:2345/rpc/v0 | true
        /ip6/::/tcp/2345/http        | http://[::1]:2345/rpc/v0     | true
        /ip4/192.0.2.5/tcp/2345/http | http://192.0.2.5:2345/rpc/v0 | false
        """)
    void aListeningAddressMeansThisHost(String multiaddr, String called, boolean explained) throws Exception {
        MinerAddress address = MinerAddress.of("t.k", multiaddr, "the test");
        assertThat(address.url().toUri()).hasToString(called);
        assertThat(address.whyUnreachable().contains("ListenAddress")).isEqualTo(explained);
    }

    /** The texts are those that go-fil-commcid gives for this commitment. */
    @Test
    void aCidHoldsItsCommitment() {
        ByteString commitment = ByteString.fromHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
        String sealed = "bagboea4b5abcaaabaibqibiga4eascqlbqgq4dyqcejbgfavcylrqgi2dmob2hq7";
        String unsealed = "baga6ea4seaqaaaicamcakbqhbaequcymbuha6earcijrifiwc4mbsgq3dqor4hy";

        assertThat(CommitmentCid.SEALED.digest(sealed)).hasValue(commitment);
        assertThat(CommitmentCid.UNSEALED.digest(unsealed)).hasValue(commitment);
        assertThat(CommitmentCid.SEALED.digest(unsealed)).isEmpty();
        assertThat(CommitmentCid.UNSEALED.digest(sealed)).isEmpty();
        assertThat(CommitmentCid.SEALED.digest(sealed + "aa")).isEmpty();
        assertThat(CommitmentCid.SEALED.digest("b1")).isEmpty();
    }
}

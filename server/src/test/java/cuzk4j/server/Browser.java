package cuzk4j.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One tab of a headless Chromium, driven over the pipes of its DevTools protocol. It can reach only 127.0.0.1. */
final class Browser implements AutoCloseable {
    private final ObjectMapper json = new ObjectMapper();
    private final List<String> errors = new ArrayList<>();
    private final Process process;
    private final Scanner messages;
    private String session = "";
    private int calls;
    private boolean touch;

    Browser(Path directory) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null >&2",
                Tool.find("chromium"),
                "--headless",
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--hide-scrollbars",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + directory.resolve("profile")));
        if (new UnixSystem().getUid() == 0) {
            command.add("--no-sandbox");
        }
        command.add("about:blank");
        process = new ProcessBuilder(command)
                .redirectError(directory.resolve("chromium.log").toFile())
                .start();
        messages = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
        String tab = call("Target.createTarget", Map.of("url", "about:blank"))
                .path("targetId")
                .asText();
        session = call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .path("sessionId")
                .asText();
        call("Runtime.enable", Map.of());
        call("Log.enable", Map.of());
        call("Network.enable", Map.of());
    }

    /** Requests whose URL matches one of {@code blocked} fail. */
    void open(URI page, int width, int height, String... blocked) throws IOException {
        call("Page.navigate", Map.of("url", "about:blank"));
        call("Network.setBlockedURLs", Map.of("urls", List.of(blocked)));
        errors.clear();
        touch = width < height;
        call("Emulation.setTouchEmulationEnabled", Map.of("enabled", touch));
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", touch));
        call("Page.navigate", Map.of("url", page.toString()));
    }

    /** The value of a JavaScript expression, in which {@code $} finds the first element that a selector matches. */
    JsonNode eval(String expression) throws IOException {
        String script = "{ const $ = (selector) => document.querySelector(selector); " + expression + " }";
        JsonNode answer =
                call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true, "awaitPromise", true));
        assertThat(answer.has("exceptionDetails")).as(answer.toString()).isFalse();
        return answer.at("/result/value");
    }

    /** What a reader sees of an element; empty if there is none. */
    String text(String selector) throws IOException {
        return eval("$(" + json.writeValueAsString(selector) + ")?.innerText ?? ''")
                .asText();
    }

    void awaitText(String selector, String part) {
        Waiting.until(() -> text(selector).contains(part));
    }

    /** Replaces what a text field holds, as a keyboard would. */
    void type(String selector, String text) throws IOException {
        eval("$('%1$s').focus(); $('%1$s').select()".formatted(selector));
        call("Input.insertText", Map.of("text", text));
    }

    /**
     * Taps the middle of an element with a finger, or with the mouse on a screen that is wider than tall. An answer from the
     * daemon may move the element at that moment, so a miss is kept from the page and tried again.
     */
    void press(String selector) throws IOException {
        String aim = """
                const node = $(%s);
                node.scrollIntoView({ block: 'center' });
                window.hit = new Promise((resolve) => {
                  const signal = AbortSignal.timeout(10000);
                  signal.onabort = () => resolve(false);
                  addEventListener('click', (click) => {
                    resolve(node.contains(click.target));
                    if (node.contains(click.target)) return;
                    click.preventDefault();
                    click.stopPropagation();
                  }, { capture: true, once: true, signal });
                });
                const { x, y, width, height } = node.getBoundingClientRect();
                ({ x: x + width / 2, y: y + height / 2 })""".formatted(json.writeValueAsString(selector));
        Waiting.until(() -> {
            pressAt(eval(aim));
            return eval("window.hit").asBoolean();
        });
    }

    private void pressAt(JsonNode point) throws IOException {
        if (touch) {
            call("Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", List.of(point)));
            call("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
            return;
        }
        for (String type : List.of("mousePressed", "mouseReleased")) {
            call(
                    "Input.dispatchMouseEvent",
                    Map.of(
                            "type",
                            type,
                            "x",
                            point.path("x"),
                            "y",
                            point.path("y"),
                            "button",
                            "left",
                            "clickCount",
                            1));
        }
    }

    /** Replaces what a text field holds with the clipboard. */
    void paste(String selector) throws IOException {
        eval("$('%1$s').focus(); $('%1$s').select()".formatted(selector));
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "commands", List.of("paste")));
    }

    void reload() throws IOException {
        eval("window.old = true");
        call("Page.reload", Map.of());
        Waiting.until(() -> !eval("window.old").asBoolean());
    }

    /** Uncaught exceptions, failed requests and what the content security policy refused, since {@link #open}. */
    List<String> errors() {
        return List.copyOf(errors);
    }

    void screenshot(Path file) throws IOException {
        eval("scrollTo(0, 0)");
        JsonNode page = call("Page.getLayoutMetrics", Map.of()).path("cssContentSize");
        Map<String, Object> whole =
                Map.of("x", 0, "y", 0, "width", page.path("width"), "height", page.path("height"), "scale", 1);
        JsonNode image = call("Page.captureScreenshot", Map.of("clip", whole, "captureBeyondViewport", true));
        Files.write(file, Base64.getDecoder().decode(image.path("data").asText()));
    }

    private JsonNode call(String method, Map<String, ?> parameters) throws IOException {
        ObjectNode request = json.createObjectNode().put("id", ++calls).put("method", method);
        request.set("params", json.valueToTree(parameters));
        if (!session.isEmpty()) {
            request.put("sessionId", session);
        }
        process.getOutputStream().write((request + "\0").getBytes(UTF_8));
        process.getOutputStream().flush();
        while (true) {
            String text = Waiting.get(CompletableFuture.supplyAsync(messages::next, Thread::startVirtualThread));
            JsonNode message = json.readTree(text);
            if (message.path("id").asInt() == calls) {
                assertThat(message.has("error")).as(message.toString()).isFalse();
                return message.path("result");
            }
            if (message.path("method").asText().equals("Runtime.exceptionThrown")
                    || message.at("/params/entry/level").asText().equals("error")) {
                errors.add(message.toString());
            }
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        Waiting.get(process.onExit());
    }
}

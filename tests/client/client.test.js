/** Each test runs over Node.js's http, and over fetch as in a browser. */
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Waypost, WaypostError } from "../../clients/js/src/node.js";
import { ACROSS, collect, problem, SHUT, startRelay, YARD } from "./rig.js";

function clientTest(name, run, flags = [], options = {}) {
  for (const [transport, more] of [
    ["http", {}],
    ["fetch", { fetch }],
  ]) {
    test(`${name} (${transport})`, { timeout: 120_000 }, async (context) => {
      const relay = await startRelay(context, ...flags);
      const connect = (own) => new Waypost(relay.url, { ...more, ...options, ...own });
      const waypost = connect();
      const map = waypost.map("yard");
      await map.put(YARD);
      relay.requests.length = 0;
      await run({ map, waypost, relay, connect });
    });
  }
}

/** Each call's value, or the code or name of its error. */
const outcomes = (calls) =>
  Promise.all(
    calls.map((call) =>
      call.catch((error) => (error instanceof WaypostError ? error.code : error.name)),
    ),
  );
const costs = async (calls) =>
  (await outcomes(calls)).map((each) => (each?.status ? each.cost : each));

clientTest("a tick is one request, with the answers of single ones", async ({ map, relay }) => {
  const ends = { from: [0, 0], to: [4, 0] };
  const queries = {
    path: ends,
    raycast: ends,
    slide: ends,
    matrix: { sources: [[0, 0]], targets: [[4, 0]] },
    field: { targets: [[0, 0]] },
    reachable: { from: [0, 0] },
    locate: { point: [0, 0] },
    nearest: { point: [2, 0] },
    smooth: {
      path: [
        [0, 0],
        [1, 0],
        [1, 1],
      ],
    },
    plan: { agents: [ends] },
    steer: { agents: [{ position: [0, 0], target: [1, 1] }] },
    random: { seed: 1 },
    components: undefined,
    mesh: undefined,
    network: undefined,
  };
  const ask = (options) =>
    Promise.all(Object.entries(queries).map(([name, fields]) => map[name](fields, options)));
  const batched = await ask();
  assert.deepEqual(relay.requests, ["POST yard/batch"]);
  assert.deepEqual(await ask({ batch: false }), batched);
  assert.equal(relay.requests.length, 1 + batched.length);
});

clientTest("connections are kept alive", async ({ map, relay }) => {
  for (let i = 0; i < 20; i++) {
    await map.path(ACROSS);
  }
  assert.ok(relay.connectionCount <= 2, `${relay.connectionCount} connections`);
});

clientTest("fields are read when the call is made", async ({ map }) => {
  const to = [1, 0];
  const first = map.path({ ...ACROSS, to });
  to[0] = 4;
  assert.deepEqual(await costs([first, map.path({ ...ACROSS, to })]), [1, 8]);
});

clientTest("edits lead their tick's batch", async ({ map, relay }) => {
  const calls = [map.path(ACROSS), map.edit([SHUT]), map.edit([]), map.path(ACROSS)];
  assert.deepEqual(await costs(calls), [null, { version: 2 }, { version: 2 }, null]);
  assert.deepEqual(relay.requests, ["POST yard/batch"]);
});

clientTest("writes keep their order, awaited or not", async ({ map, waypost, relay }) => {
  relay.script.push((response) => setTimeout(response.pass, 30));
  const calls = [map.edit([SHUT])];
  await new Promise((resolve) => setTimeout(resolve, 5));
  calls.push(map.fork("copy"), map.edit([{ remove: "gate" }]));
  calls.push(map.path(ACROSS), waypost.map("copy").path(ACROSS), map.delete(), map.path(ACROSS));
  assert.deepEqual((await costs(calls)).slice(2), [
    { version: 3 },
    8,
    null,
    undefined,
    "map_not_found",
  ]);
});

clientTest(
  "a query may wait for an edit that is made after it",
  async ({ map }) => {
    const calls = [2, 2, 9].map((version) =>
      map.path({ ...ACROSS, min_version: version, timeout_ms: version > 2 ? 1 : 60_000 }),
    );
    calls.push(map.edit([SHUT]));
    assert.deepEqual(await costs(calls), [null, null, "deadline", { version: 2 }]);
  },
  [],
  { retries: 0 },
);

clientTest("one call's fault harms no other", async ({ map }) => {
  const calls = [
    map.edit([{ set: "#", shapes: [[1, 1]] }]),
    map.edit([SHUT, { set: "lava", shapes: [[0, 0]] }]),
    map.path({ from: [0, 0], too: [1, 1] }),
    map.path({ ...ACROSS, profile: "\ud800" }),
    map.path({ ...ACROSS, snap: NaN }),
    map.field({ targets: [[0, 0]], format: "binary" }),
    map.path([0, 0], [4, 0]),
    map.path(ACROSS),
  ];
  const refused = ["invalid", "unknown_field", "malformed", "TypeError", "TypeError", "TypeError"];
  assert.deepEqual(await costs(calls), [{ version: 2 }, ...refused, 8]);
  await assert.rejects(calls[1], { field: "edits[1].set", mayHaveApplied: false });
  const [batched] = await Promise.allSettled([map.path({ too: 1 }), map.path(ACROSS)]);
  await assert.rejects(map.path({ too: 1 }), { problem: batched.reason.problem, field: "too" });
});

clientTest(
  "batches keep within the daemon's limits",
  async ({ map, relay }) => {
    const tick = (count) => costs(Array.from({ length: count }, () => map.path(ACROSS)));
    assert.deepEqual(await tick(200), Array(200).fill(8));
    relay.requests.length = 0;
    await tick(80);
    assert.deepEqual(relay.requests, ["POST yard/batch", "POST yard/batch"]);
    const edits = await Promise.all([1, 2, 3, 4].map(() => map.edit([SHUT])));
    assert.deepEqual(
      edits.map((each) => each.version),
      [2, 2, 3, 3],
    );
  },
  ["--max-batch-queries=40", "--max-edits=2"],
);

clientTest(
  "edits are applied once when the reply is too large",
  async ({ map }) => {
    const calls = [map.edit([SHUT]), ...Array.from({ length: 40 }, () => map.path(ACROSS))];
    assert.deepEqual(await costs(calls), [{ version: 2 }, ...Array(40).fill(null)]);
    assert.equal((await map.summary()).version, 2);
  },
  ["--max-reply-bytes=1000"],
);

clientTest("an abort ends its own call alone", async ({ map, relay }) => {
  const [early, late] = [new AbortController(), new AbortController()];
  relay.script.push((response) => response.pass(late.abort()));
  const calls = [map.edit([SHUT], early), map.path(ACROSS, late), map.path(ACROSS)];
  early.abort();
  assert.deepEqual(await costs(calls), ["AbortError", "AbortError", 8]);

  const all = new AbortController();
  const closed = new Promise((resolve) =>
    relay.script.push((response) => all.abort(void resolve(once(response, "close")))),
  );
  const dropped = Array.from({ length: 20 }, () => map.path(ACROSS, all));
  assert.deepEqual(await costs(dropped), Array(20).fill("AbortError"));
  await closed;
  await assert.rejects(map.put(YARD, {}, all), { name: "AbortError" });
  assert.equal(relay.requests.length, 2);
});

clientTest("a 503 is tried again, after Retry-After", async ({ map, relay }) => {
  const overloaded = problem(503, "overloaded");
  relay.script.push((response) => overloaded(response, "1"));
  const start = performance.now();
  assert.equal((await map.path(ACROSS)).cost, 8);
  assert.ok(performance.now() - start >= 990);

  relay.script.push(...Array(4).fill(overloaded));
  await assert.rejects(map.path(ACROSS), { code: "overloaded", status: 503, retryAfterMs: 0 });
  relay.script.push((response) => overloaded(response, "3600"));
  await assert.rejects(map.path(ACROSS), { retryAfterMs: 3_600_000 });
  assert.equal(relay.requests.length, 7);

  const error = { status: 503, code: "overloaded", title: "", detail: "" };
  const results = [{ status: "found", cost: 1 }, { error }];
  relay.script.push((response) => response.end(JSON.stringify({ results, version: 1 })));
  assert.deepEqual(await costs([map.path(ACROSS), map.path(ACROSS)]), [1, 8]);
});

clientTest("a write in doubt is repeated only if that is harmless", async ({ waypost, relay }) => {
  const graph = waypost.map("graph");
  await graph.put({ nodes: [[0, 0]], edges: [] });
  const addNode = () => graph.edit([{ add_node: [1, 1] }]);
  const inDoubt = problem(503, "store_unavailable");
  const conditional = () => graph.edit([], { ifVersion: 1 });
  for (const write of [addNode, conditional, () => graph.fork("copy"), () => graph.delete()]) {
    relay.script.push(inDoubt);
    await assert.rejects(write(), { code: "store_unavailable", mayHaveApplied: true });
  }
  relay.script.push(problem(503, "overloaded", { version: 2 }), (response) => response.destroy());
  await assert.rejects(addNode(), { code: "overloaded", mayHaveApplied: true });
  await assert.rejects(graph.edit([]), { code: "connection_failed", mayHaveApplied: true });

  relay.script.push(problem(503, "overloaded"));
  assert.deepEqual(await addNode(), { version: 2, added_nodes: [1] });
  relay.script.push(inDoubt);
  assert.deepEqual(await graph.edit([{ add_edge: [0, 1] }]), { version: 3 });
  await assert.rejects(conditional(), { code: "version_conflict", mayHaveApplied: false });
});

clientTest("failures on the way have codes", async ({ map, relay, connect }) => {
  relay.script.push((response) => response.destroy());
  assert.equal((await map.path(ACROSS)).cost, 8);
  relay.script.push((response) => response.writeHead(502).end("<h1>Bad gateway</h1>"));
  await assert.rejects(map.path(ACROSS), { code: "bad_reply", status: 502 });
  relay.script.push(() => {});
  await assert.rejects(connect({ timeoutMs: 50 }).limits(), { message: /timeoutMs/, status: 0 });
});

clientTest(
  "tokens",
  async ({ connect }) => {
    await assert.rejects(connect({ token: undefined }).limits(), { code: "unauthorized" });
    const map = connect({ token: "read\n" }).map("yard");
    assert.deepEqual(await costs([map.edit([SHUT]), map.path(ACROSS)]), ["forbidden", 8]);
  },
  ["--token=write", "--read-token=read"],
  { token: "write" },
);

clientTest("files go up, and bytes come down", async ({ map, waypost }) => {
  const text = ".~\n..\n";
  const files = [text, gzipSync(text), new Blob([text]), new TextEncoder().encode(text).buffer];
  for (const [index, file] of files.entries()) {
    const fields = { costs: { "~": 3 }, cell_size: [2, 4], wait: true };
    const summary = await waypost.map(`file-${index}`).put(file, fields, { ifAbsent: true });
    assert.deepEqual([summary.costs["~"], summary.cell_size], [3, [2, 4]]);
  }
  assert.equal((await collect(waypost.maps({ limit: 2 }))).length, 5);
  await assert.rejects(map.put(YARD, {}, { ifAbsent: true }), { code: "version_conflict" });
  assert.deepEqual((await map.export()).rows, YARD.rows);
  assert.deepEqual(Object.keys(await map.export({ form: "packed" })), ["packed"]);
  const field = await map.download("field", { targets: [[0, 0]], format: "binary" });
  assert.deepEqual([field.version, ...new Float32Array(field.bytes.buffer, 0, 3)], [1, 0, 1, -1]);
  assert.equal((await map.image()).type, "image/png");
  assert.throws(() => waypost.map("../limits"), TypeError);
});

clientTest("streams", async ({ map, relay }) => {
  const events = await collect(map.stream("path", { ...ACROSS, every: 1 }));
  assert.deepEqual(events.at(-1).data, await map.path({ ...ACROSS, algorithm: "astar" }));
  assert.deepEqual([...new Set(events.map((each) => each.event))], ["start", "progress", "result"]);
  await assert.rejects(collect(map.stream("path", {})), { code: "invalid" });

  const sent = ': beat\n\nid: 1\nevent: start\ndata: {"é":1}\n\n';
  const failure = 'event: failure\ndata: {"status":503,"code":"overloaded"}\n\n';
  for (const [ending, code] of [
    ["", "connection_failed"],
    [failure, "overloaded"],
  ]) {
    relay.script.push((response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      Buffer.from(sent).forEach((byte) => response.write(Buffer.of(byte)));
      response.end(ending);
    });
    const stream = map.stream("path", ACROSS);
    assert.deepEqual((await stream.next()).value, { event: "start", id: 1, data: { é: 1 } });
    await assert.rejects(stream.next(), { code });
  }
});

clientTest("a watch ends with its loop, its signal or its map", async ({ map, relay }) => {
  let closed;
  relay.script.push((response) => response.pass((closed = once(response, "close"))));
  const controller = new AbortController();
  const [left, aborted, whole] = [map.events(), map.events(controller), map.events()];
  for (const stream of [left, aborted, whole]) {
    assert.equal((await stream.next()).value.data.version, 1);
  }
  await left.return();
  await closed;
  const waiting = aborted.next();
  controller.abort();
  await assert.rejects(waiting, { name: "AbortError" });
  await Promise.all([map.edit([SHUT]), map.delete()]);
  assert.deepEqual(
    (await collect(whole)).map((each) => each.event),
    ["version", "deleted"],
  );
});

test("a request's options cannot be taken for a URL, as Node.js 18 would", async (context) => {
  const { url } = await startRelay(context);
  const request = context.mock.method(http, "request");
  await new Waypost(url).limits();
  const [options] = request.mock.calls[0].arguments;
  assert.deepEqual([options.path, options.href], ["/v1/limits", undefined]);
});

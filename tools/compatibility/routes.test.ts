import { Hono } from "hono";
import { expect, test } from "vitest";
import { currentRoutes, routeBreaks, routesOf } from "./routes.js";

const answer = (): Response => new Response();
const released = routesOf(new Hono().get("/item/:id", answer).post("/:action{on|off}", answer));

test("fails a changed method and a lost word, even behind middleware", () => {
  const today = new Hono().use("*", answer).post("/item/:id", answer).post("/:action{on}", answer);
  expect(routeBreaks(released, routesOf(today))).toEqual([
    "The settings page's route GET /item/:id is gone",
    "The settings page's route POST /off is gone",
  ]);
});

test("passes new routes, and the same ones written differently", () => {
  const today = new Hono().get("/item/:name", answer).post("/on", answer).post("/:verb{off|new}", answer);
  expect(routeBreaks(released, routesOf(today))).toEqual([]);
});

test("reads the real routes, with the paths that they are mounted at", async () => {
  expect(await currentRoutes()).toEqual(expect.arrayContaining(["GET /", "POST /api/servers/approve"]));
});

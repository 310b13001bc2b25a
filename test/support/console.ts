import { expect } from "vitest";
import { DESK, flawsOf, openBrowser, PHONE } from "./browser.ts";
import { startGateway } from "./gateway.ts";
import { callStep } from "./script.ts";

/** A step whose one call waits for approval. */
export const erasing = (key) => callStep(key, "ledger__erase", { key }, { depends_on: [] });

export const cardOf = (page, { run_id }, id = "q1") =>
  page.getByRole("article", { name: `Request ${id} of ${run_id}` });

export const buttonIn = (scope, name) => scope.getByRole("button", { name, exact: true });

export function consoleOf(stack) {
  return {
    async ending({ run_id }) {
      for await (const { run } of stack.client.watch(run_id)) if (run.ended_at) return run;
    },
    async openConsole(context, path, env) {
      const [browser, gateway] = await Promise.all([openBrowser(context), startGateway(stack, env)]);
      await browser.page.goto(gateway.linkTo(path));
      return { ...browser, gateway, url: gateway.url };
    },
    /** The orchestrator is down for as long as `act` takes. */
    async withoutOrchestrator(act) {
      await stack.latest("orchestrator").stop();
      await act().finally(() => stack.serve("orchestrator"));
    },
  };
}

/** Presses a button that asks first, and resolves to the question. */
export async function pressAndAnswer(button, answer) {
  const asked = button
    .page()
    .waitForEvent("dialog")
    .then(async (dialog) => {
      await dialog[answer]();
      return dialog.message();
    });
  await button.click();
  return asked;
}

export async function expectSoundPage(page) {
  for (const [size, colorScheme] of [
    [PHONE, "dark"],
    [DESK, "light"],
  ]) {
    await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
    expect(await flawsOf(page), colorScheme).toEqual([]);
  }
}

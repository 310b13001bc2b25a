import { expect, test } from "vitest";
import { chooseImages } from "./images.ts";

const ROOM = 600_000;
const callWith = (...sizes) => ({
  result: { images: sizes.map((size) => ({ media_type: "image/png", data: "a".repeat(size) })) },
});
const labelsOf = ({ images }) => images.map(({ label }) => label);

test("the latest twenty images are shown in order, and the others are named", () => {
  const chosen = chooseImages([{}, ...Array.from({ length: 11 }, () => callWith(1, 1))], ROOM);
  expect(chosen.notShown).toEqual(["Image 1 of call 2", "Image 2 of call 2"]);
  expect(labelsOf(chosen)).toHaveLength(20);
  expect(labelsOf(chosen).slice(0, 3)).toEqual([
    "Image 1 of call 3",
    "Image 2 of call 3",
    "Image 1 of call 4",
  ]);
});

test("large images, and a small window, leave room for fewer", () => {
  const large = 4 * 2 ** 20;
  expect(
    chooseImages([callWith(1), callWith(large), callWith(large), callWith(large)], ROOM).notShown,
  ).toEqual(["Image 1 of call 2"]);
  expect(labelsOf(chooseImages([callWith(1, 1)], 30_000))).toEqual(["Image 2 of call 1"]);
});

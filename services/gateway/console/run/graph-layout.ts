import { Graph, layout } from "@dagrejs/dagre";

export const NODE_SIZE = { width: 164, height: 54 };

const GAP = { x: 40, y: 14 };
const MARGIN = 16;
const ORIGIN = { x: 0, y: 0 };
/** Dagre lays out at most this many nodes and edges together, because 500 steps would freeze the page for seconds. */
const MAX_ROUTED_ELEMENTS = 120;

export type PlanShape = [id: string, dependencies: string[]][];

interface Point {
  x: number;
  y: number;
}

interface Layout {
  width: number;
  height: number;
  /** The position of each node's top left corner, by step id. */
  places: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

interface Edge {
  from: string;
  to: string;
}

interface Placement {
  places: Map<string, Point>;
  bendsOf(edge: Edge): Point[];
}

/** Places the steps from left to right. Steps that may run at the same time are placed one above another. */
export function layOut(shape: PlanShape): Layout {
  const ids = shape.map(([id]) => id);
  const planEdges = withoutImpliedEdges(shape);
  const { places, bendsOf } = (
    ids.length + planEdges.length <= MAX_ROUTED_ELEMENTS ? placeWithDagre : placeInColumns
  )(ids, planEdges);
  const edges = planEdges.map((edge) => {
    const [start = ORIGIN, end = ORIGIN] = [places.get(edge.from), places.get(edge.to)];
    const middle = NODE_SIZE.height / 2;
    return {
      ...edge,
      points: [
        { x: start.x + NODE_SIZE.width, y: start.y + middle },
        ...bendsOf(edge),
        { x: end.x, y: end.y + middle },
      ],
    };
  });
  const corners = [...places.values()].map(({ x, y }) => ({
    x: x + NODE_SIZE.width,
    y: y + NODE_SIZE.height,
  }));
  const extentAlong = (axis: keyof Point) =>
    [...corners, ...edges.flatMap(({ points }) => points)].reduce(
      (largest, point) => Math.max(largest, point[axis]),
      0,
    ) + MARGIN;
  return {
    width: extentAlong("x"),
    height: extentAlong("y"),
    places,
    edges: edges.map(({ points, ...edge }) => ({ ...edge, path: curveThrough(points) })),
  };
}

/** Dagre finds a layout with few crossings, in which edges go round nodes. */
function placeWithDagre(ids: string[], planEdges: Edge[]): Placement {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: GAP.y,
    ranksep: GAP.x,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const id of ids) graph.setNode(dagreKeyOf(id), { ...NODE_SIZE });
  for (const { from, to } of planEdges) graph.setEdge(dagreKeyOf(from), dagreKeyOf(to), {});
  layout(graph);
  const cornerOf = (id: string): Point => {
    const { x, y } = graph.node(dagreKeyOf(id));
    return { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 };
  };
  return {
    places: new Map(ids.map((id) => [id, cornerOf(id)])),
    bendsOf({ from, to }) {
      const bends: Point[] = graph.edge(dagreKeyOf(from), dagreKeyOf(to)).points.slice(1, -1);
      return bends.length > 1 ? bends : [];
    },
  };
}

/** Puts each step in the column after its rightmost dependency. Within a column, steps keep the plan's order. */
function placeInColumns(ids: string[], planEdges: Edge[]): Placement {
  const dependenciesById = new Map<string, string[]>(ids.map((id) => [id, []]));
  for (const { from, to } of planEdges) dependenciesById.get(to)?.push(from);
  const columns = new Map<string, number>();
  function columnOf(id: string): number {
    const column = columns.get(id) ?? Math.max(-1, ...(dependenciesById.get(id) ?? []).map(columnOf)) + 1;
    columns.set(id, column);
    return column;
  }
  const rowsByColumn: number[] = [];
  const places = ids.map((id): [string, Point] => {
    const column = columnOf(id);
    const row = rowsByColumn[column] ?? 0;
    rowsByColumn[column] = row + 1;
    return [
      id,
      { x: MARGIN + column * (NODE_SIZE.width + GAP.x), y: MARGIN + row * (NODE_SIZE.height + GAP.y) },
    ];
  });
  return { places: new Map(places), bendsOf: () => [] };
}

/** Keys have a prefix, because dagre keeps nodes in plain objects and a step may be called `constructor`. */
const dagreKeyOf = (id: string) => `step ${id}`;

/** Leaves out each dependency that other dependencies imply. Such edges say nothing new, and make the layout slow. */
function withoutImpliedEdges(shape: PlanShape): Edge[] {
  const dependencies = new Map(shape);
  const ancestors = new Map<string, Set<string>>();
  const directDependenciesOf = (id: string) =>
    (dependencies.get(id) ?? []).filter((other) => dependencies.has(other));
  function ancestorsOf(id: string): Set<string> {
    const known = ancestors.get(id);
    if (known) return known;
    const found = new Set<string>();
    ancestors.set(id, found);
    for (const other of directDependenciesOf(id).reverse())
      if (!found.has(other)) for (const ancestor of [other, ...ancestorsOf(other)]) found.add(ancestor);
    return found;
  }
  return shape.flatMap(([to]) => {
    const all = directDependenciesOf(to);
    return all
      .filter((from) => !all.some((other) => ancestorsOf(other).has(from)))
      .map((from) => ({ from, to }));
  });
}

function curveThrough(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const previous = points[index - 1];
    const middle = ((previous?.x ?? x) + x) / 2;
    return previous ? `C${middle} ${previous.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
  });
  return segments.join("");
}

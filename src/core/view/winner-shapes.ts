// The regions of many classes. A vote jumps from one winner to the next, so there is nothing to
// interpolate: each border is found by bisecting the grid's edges with the model itself.
import type { DecisionRule } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { type Crossings, type Grid, levelOutline, nodesOf, outlineOf, pointBetween } from './contour'
import { classesOf, leadOf, machineOf, outcomesOf } from './decision'
import type { Fill, Line, Shapes } from './picture'
import { type Plane, scorePlane } from './plane'
import { twoClassShapes } from './score-shapes'

const BISECTIONS = 5
/** With more classes than this, colours alone do not tell the regions apart. */
const MOST_UNNAMED = 5
/** In cells from the nearest border. */
const ROOM_FOR_A_NAME = 2

export async function winnerShapes(
  rule: DecisionRule,
  plane: Plane,
  grid: Grid,
  pair: [number, number] | null,
  work: Work
): Promise<Shapes> {
  const classCount = classesOf(rule).length
  const machines = plane.svm.machines.length
  const winners = new Int32Array(grid.x.length * grid.y.length)
  const leads = new Float64Array(winners.length)
  const pairScores = new Float64Array(winners.length)
  const pairMachine = pair ? machineOf(classCount, ...pair) : 0
  await scorePlane(plane, nodesOf(grid), stage(work, 0, 0.6), (scores, first) =>
    outcomesOf(rule, scores).forEach((winner, row) => {
      winners[first + row] = winner
      leads[first + row] = leadOf(classCount, winner, scores, row * machines)
      pairScores[first + row] = scores[row * machines + pairMachine]
    })
  )
  const crossings = await findCrossings(rule, plane, grid, winners, stage(work, 0.6, 1))
  const regions = [...new Set(winners)].map((group) => ({
    group,
    ...outlineOf(
      grid,
      winners.map((winner) => Number(winner === group)),
      0.5,
      crossings
    )
  }))
  const named = classCount > MOST_UNNAMED
  const whole = (tint: Fill['tint'], shown = regions): Fill[] =>
    shown.map(({ group, rings }) => ({ group, tint, rings }))
  const borders: Line = {
    kind: pair || named ? 'border' : 'boundary',
    paths: regions.flatMap(({ paths }) => paths)
  }
  const names = named ? namePlaces(grid, winners) : []
  if (pair) {
    const fills = [
      ...whole('pale'),
      ...whole(
        'deep',
        regions.filter(({ group }) => pair.includes(group))
      )
    ]
    return { fills, lines: [borders, ...twoClassShapes({ ...grid, scores: pairScores }).lines], names }
  }
  if (named) return { fills: whole('deep'), lines: [borders], names }
  // A few classes leave room to show where each is beyond its margin with every rival.
  const cores = regions.map(({ group }) => ({
    group,
    ...levelOutline(
      grid,
      leads.map((lead, node) => (winners[node] === group ? lead : -Math.abs(lead))),
      1
    )
  }))
  return {
    fills: [...whole('pale'), ...whole('deep', cores)],
    lines: [{ kind: 'margin', paths: cores.flatMap(({ paths }) => paths) }, borders],
    names
  }
}

async function findCrossings(
  rule: DecisionRule,
  plane: Plane,
  grid: Grid,
  winners: Int32Array,
  work: Work
): Promise<Crossings> {
  const width = grid.x.length
  const edges: { from: number; to: number; share: number }[] = []
  winners.forEach((winner, from) => {
    if ((from + 1) % width > 0 && winners[from + 1] !== winner) edges.push({ from, to: from + 1, share: 0.5 })
    if (from + width < winners.length && winners[from + width] !== winner)
      edges.push({ from, to: from + width, share: 0.5 })
  })
  for (let round = 0; round < BISECTIONS; round++) {
    const middles = edges.map(({ from, to, share }) => pointBetween(grid, from, to, share))
    const positions = {
      x: Float64Array.from(middles, ([x]) => x),
      y: Float64Array.from(middles, ([, y]) => y)
    }
    await scorePlane(
      plane,
      positions,
      stage(work, round / BISECTIONS, (round + 1) / BISECTIONS),
      (scores, first) =>
        outcomesOf(rule, scores).forEach((winner, row) => {
          const edge = edges[first + row]
          edge.share += (winner === winners[edge.from] ? 0.25 : -0.25) / 2 ** round
        })
    )
  }
  const keyOf = (from: number, to: number): number => 2 * from + Number(to > from + 1)
  const shares = new Map(edges.map(({ from, to, share }) => [keyOf(from, to), share]))
  const between = (from: number, to: number): number => shares.get(keyOf(from, to)) ?? 0.5
  return {
    between,
    // Where three regions meet in a cell, all their borders run to one point, so that no gap is left.
    junction(node) {
      const corners = [node, node + 1, node + width, node + width + 1]
      if (new Set(corners.map((corner) => winners[corner])).size < 3) return undefined
      const sides = [
        [0, 1],
        [0, 2],
        [1, 3],
        [2, 3]
      ].map((side) => side.map((corner) => corners[corner]))
      const cuts = sides
        .filter(([from, to]) => winners[from] !== winners[to])
        .map(([from, to]) => pointBetween(grid, from, to, between(from, to)))
      const mean = (axis: number): number => cuts.reduce((sum, cut) => sum + cut[axis], 0) / cuts.length
      return [mean(0), mean(1)]
    }
  }
}

/** Each region's innermost node, by a distance transform in two sweeps. */
function namePlaces({ x, y }: Grid, winners: Int32Array): Shapes['names'] {
  const width = x.length
  const depths = new Float64Array(winners.length).fill(Infinity)
  for (const way of [1, -1]) {
    for (let step = 0; step < winners.length; step++) {
      const node = way > 0 ? step : winners.length - 1 - step
      const via = (other: number): number => (winners[other] === winners[node] ? depths[other] + 1 : 0)
      depths[node] = Math.min(depths[node], step % width === 0 ? 0 : via(node - way), via(node - way * width))
    }
  }
  const innermost = new Map<number, number>()
  winners.forEach((group, node) => {
    if (depths[node] >= ROOM_FOR_A_NAME && depths[node] >= depths[innermost.get(group) ?? node])
      innermost.set(group, node)
  })
  return [...innermost].map(([group, node]) => ({
    group,
    x: x[node % width],
    y: y[Math.floor(node / width)]
  }))
}

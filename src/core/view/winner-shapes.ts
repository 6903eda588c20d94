// Finds the regions of a model with more than two classes. The winning class of the vote is discrete and cannot be
// interpolated, so each border is found by bisection along the grid's edges.
import { meanOf } from '../numeric/statistics'
import type { DecisionRule } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { type Crossings, type NodeGrid, levelOutline, nodesOf, outlineOf, pointBetween } from './contour'
import { classesOf, leadOverRivals, machineIndexOf, outcomesOf } from './decision'
import type { Fill, Line, Path, Shapes } from './picture'
import { type Plane, scorePlane } from './plane'
import { twoClassShapes } from './score-shapes'

const BISECTIONS = 5
/** With more classes than this, colours alone do not tell the regions apart, so they are named. */
const MAX_UNNAMED_CLASSES = 5
/** A region is named only if some node in it is at least this many cells from the nearest border. */
const MIN_NAME_CLEARANCE = 2
/** Scoring the nodes is this share of the work, and bisecting the edges is the rest. */
const NODE_WORK_SHARE = 0.6

/** A model of many classes, and the grid on a plane where its regions are sought. */
export interface VotingGrid {
  rule: DecisionRule
  plane: Plane
  grid: NodeGrid
}

/** Each array has a value for each node of the grid. */
interface Votes {
  winners: Int32Array
  /** The winner's lowest score against any rival. */
  leads: Float64Array
  /** The score of the chosen pair's machine. */
  pairScores: Float64Array
}

/** A grid edge whose two nodes have different winners. The border crosses it at the fraction `share` of its length. */
interface BorderEdge {
  from: number
  to: number
  share: number
}

async function voteAtNodes(
  { rule, plane, grid }: VotingGrid,
  pair: [number, number] | null,
  work: Work
): Promise<Votes> {
  const classCount = classesOf(rule).length
  const machineCount = plane.svm.machines.length
  const pairMachine = pair ? machineIndexOf(classCount, ...pair) : 0
  const winners = new Int32Array(grid.x.length * grid.y.length)
  const leads = new Float64Array(winners.length)
  const pairScores = new Float64Array(winners.length)
  await scorePlane(plane, nodesOf(grid), work, (scores, first) =>
    outcomesOf(rule, scores).forEach((winner, row) => {
      winners[first + row] = winner
      leads[first + row] = leadOverRivals(classCount, winner, scores, row * machineCount)
      pairScores[first + row] = scores[row * machineCount + pairMachine]
    })
  )
  return { winners, leads, pairScores }
}

function fillsOf(regions: { group: number; rings: Path[] }[], tint: Fill['tint']): Fill[] {
  return regions.map(({ group, rings }) => ({ group, tint, rings }))
}

/**
 * Returns the classes' regions and borders. A chosen `pair` has a deeper tint, and its own machine's boundary and
 * margins.
 */
export async function winnerShapes(
  voting: VotingGrid,
  pair: [number, number] | null,
  work: Work
): Promise<Shapes> {
  const { rule, grid } = voting
  const { winners, leads, pairScores } = await voteAtNodes(voting, pair, stage(work, 0, NODE_WORK_SHARE))
  const edges = await bisectBorderEdges(voting, winners, stage(work, NODE_WORK_SHARE, 1))
  const crossings = crossingsOf(grid, winners, edges)
  const regions = [...new Set(winners)].map((group) => {
    const isInside = winners.map((winner) => (winner === group ? 1 : 0))
    return { group, ...outlineOf(grid, isInside, 0.5, crossings) }
  })
  const isNamed = classesOf(rule).length > MAX_UNNAMED_CLASSES
  const names = isNamed ? namePositions(grid, winners) : []
  const borders: Line = {
    kind: pair || isNamed ? 'border' : 'boundary',
    paths: regions.flatMap(({ paths }) => paths)
  }

  if (pair) {
    const pairRegions = regions.filter(({ group }) => pair.includes(group))
    const pairLines = twoClassShapes({ ...grid, scores: pairScores }).lines
    return {
      fills: [...fillsOf(regions, 'pale'), ...fillsOf(pairRegions, 'deep')],
      lines: [borders, ...pairLines],
      names
    }
  }
  if (isNamed) return { fills: fillsOf(regions, 'deep'), lines: [borders], names }

  // With few classes, also shade the core of each region, where the class is beyond its margin against every rival.
  const cores = regions.map(({ group }) => {
    const groupLeads = leads.map((lead, node) => (winners[node] === group ? lead : -Math.abs(lead)))
    return { group, ...levelOutline(grid, groupLeads, 1) }
  })
  return {
    fills: [...fillsOf(regions, 'pale'), ...fillsOf(cores, 'deep')],
    lines: [{ kind: 'margin', paths: cores.flatMap(({ paths }) => paths) }, borders],
    names
  }
}

/** Finds every edge whose two nodes have different winners, and where along it the winner changes. */
async function bisectBorderEdges(
  { rule, plane, grid }: VotingGrid,
  winners: Int32Array,
  work: Work
): Promise<BorderEdge[]> {
  const width = grid.x.length
  const edges: BorderEdge[] = []
  winners.forEach((winner, from) => {
    const right = from + 1
    const above = from + width
    if (right % width > 0 && winners[right] !== winner) edges.push({ from, to: right, share: 0.5 })
    if (above < winners.length && winners[above] !== winner) edges.push({ from, to: above, share: 0.5 })
  })
  for (let round = 0; round < BISECTIONS; round++) {
    const middles = edges.map(({ from, to, share }) => pointBetween(grid, from, to, share))
    const positions = {
      x: Float64Array.from(middles, ([x]) => x),
      y: Float64Array.from(middles, ([, y]) => y)
    }
    const step = 0.25 / 2 ** round
    const roundWork = stage(work, round / BISECTIONS, (round + 1) / BISECTIONS)
    await scorePlane(plane, positions, roundWork, (scores, first) =>
      outcomesOf(rule, scores).forEach((winner, row) => {
        const edge = edges[first + row]
        edge.share += winner === winners[edge.from] ? step : -step
      })
    )
  }
  return edges
}

/**
 * Returns a unique key for a grid edge. Each node has two keys: one for the edge to its right, and one for the edge
 * above it.
 */
const edgeKey = (from: number, to: number): number => (to > from + 1 ? 2 * from + 1 : 2 * from)

function crossingsOf(grid: NodeGrid, winners: Int32Array, edges: BorderEdge[]): Crossings {
  const shares = new Map(edges.map(({ from, to, share }) => [edgeKey(from, to), share]))
  const between = (from: number, to: number): number => shares.get(edgeKey(from, to)) ?? 0.5

  /** Where three regions meet in a cell, all their borders run to one point, so that no hole is left between them. */
  function junction(bottomLeft: number): [number, number] | undefined {
    const bottomRight = bottomLeft + 1
    const topLeft = bottomLeft + grid.x.length
    const topRight = topLeft + 1
    const cornerWinners = [bottomLeft, bottomRight, topLeft, topRight].map((corner) => winners[corner])
    if (new Set(cornerWinners).size < 3) return undefined
    const sides = [
      [bottomLeft, bottomRight],
      [bottomLeft, topLeft],
      [bottomRight, topRight],
      [topLeft, topRight]
    ]
    const cuts = sides
      .filter(([from, to]) => winners[from] !== winners[to])
      .map(([from, to]) => pointBetween(grid, from, to, between(from, to)))
    return [meanOf(cuts.map(([x]) => x)), meanOf(cuts.map(([, y]) => y))]
  }
  return { between, junction }
}

/**
 * Returns each node's distance, in cells, from another region or the grid's border. One sweep runs forwards and one
 * backwards.
 */
function distanceTransform(winners: Int32Array, width: number): Float64Array {
  const distances = new Float64Array(winners.length).fill(Infinity)
  const distanceVia = (node: number, neighbour: number): number =>
    winners[neighbour] === winners[node] ? distances[neighbour] + 1 : 0
  for (const direction of [1, -1]) {
    for (let step = 0; step < winners.length; step++) {
      const node = direction > 0 ? step : winners.length - 1 - step
      const startsRow = step % width === 0
      const viaRow = startsRow ? 0 : distanceVia(node, node - direction)
      distances[node] = Math.min(distances[node], viaRow, distanceVia(node, node - direction * width))
    }
  }
  return distances
}

/** Puts each region's name at its innermost node, if there is room. */
function namePositions({ x, y }: NodeGrid, winners: Int32Array): Shapes['names'] {
  const width = x.length
  const clearances = distanceTransform(winners, width)
  const innermost = new Map<number, number>()
  winners.forEach((group, node) => {
    const best = innermost.get(group)
    const clearanceToMatch = best === undefined ? MIN_NAME_CLEARANCE : clearances[best]
    if (clearances[node] >= clearanceToMatch) innermost.set(group, node)
  })
  return [...innermost].map(([group, node]) => ({
    group,
    x: x[node % width],
    y: y[Math.floor(node / width)]
  }))
}

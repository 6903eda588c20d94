// The heat map's geometry and colours. Positions and sizes are in grid indexes (core/search/log-grid.ts).
import { type Chart, Interaction, type InteractionModeFunction, type Plugin } from 'chart.js'
import { type CandidateResult, isScored, sameCandidate } from '#core/search/candidates'
import { GRID_STEP, gridIndexOf } from '#core/search/log-grid'
import type { GridSearch } from '#core/search/record'
import { metrics } from '#core/tasks/metrics'
import { mix } from '#presentation/colours'
import { formatMetric } from '#presentation/metrics'
import { overlayPlugin } from '../../charts/chart-setup'
import { theme } from '../../charts/theme'

/** The square that shows one cell of the heat map. `x` and `y` are its centre. */
export interface Tile {
  cell: CandidateResult
  x: number
  y: number
  size: number
  fill: string
  textColour: string
  text: string
}

/** A unit step along one of the axes. */
export interface Direction {
  right: number
  up: number
}

export const FULL_SIZE = GRID_STEP
export const REFINED_SIZE = 1

/** From this colour strength, a tile is dark enough that its text needs the surface colour. */
const STRONG_SHADE = 0.7
/** In keyboard navigation, the weight of sideways distance relative to forward distance. */
const SIDESTEP_WEIGHT = 3
const MIN_LABEL_HEIGHT = 11

/**
 * Maps each metric value to a colour strength from 0 to 1. Uses ranks, since good values are close together and bad
 * ones far apart.
 */
function strengthsByMetricValue({ results, metric }: GridSearch): Map<number, number> {
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const distinct = new Set(results.filter(isScored).map(({ metricValue }) => metricValue))
  const worstFirst = [...distinct].sort((a, b) => sign * (a - b))
  return new Map(worstFirst.map((metricValue, rank) => [metricValue, ((rank + 1) / worstFirst.length) ** 2]))
}

export function shadeOf(strength: number): string {
  // Neither text colour is readable on mid-tones, so the scale skips them.
  const accentShare = strength < STRONG_SHADE ? 0.06 + 0.66 * strength : 0.5 + 0.5 * strength
  return mix(theme.value.surface, theme.value.accent, accentShare)
}

/** Returns a tile's colours. `strength` is undefined for a cell that is flawed or has no metric value. */
function coloursFor(strength: number | undefined): Pick<Tile, 'fill' | 'textColour'> {
  const { sunken, surface, text, muted } = theme.value
  if (strength === undefined) return { fill: sunken, textColour: muted }
  return { fill: shadeOf(strength), textColour: strength < STRONG_SHADE ? text : surface }
}

/**
 * Returns the tiles in drawing order. The cell at the centre of a refinement gets a second, small tile to match its
 * neighbours.
 */
export function tilesOf(cells: CandidateResult[], search: GridSearch): Tile[] {
  const strengths = strengthsByMetricValue(search)
  const tiles = cells.map((cell): Tile => {
    const { candidate, origin, metricValue, flaw } = cell
    const metricText = metricValue === null ? '' : formatMetric(search.metric, metricValue)
    return {
      cell,
      x: gridIndexOf(candidate.nu ?? candidate.cost),
      y: gridIndexOf(candidate.gamma ?? 1),
      size: origin === 'refined' ? REFINED_SIZE : FULL_SIZE,
      ...coloursFor(metricValue === null || flaw ? undefined : strengths.get(metricValue)),
      text: flaw ?? metricText
    }
  })
  const refined = tiles.filter(({ size }) => size === REFINED_SIZE)
  const hasRefinedAt = (x: number, y: number): boolean => refined.some((tile) => tile.x === x && tile.y === y)
  const centres = tiles.filter(
    ({ x, y, size }) => size === FULL_SIZE && hasRefinedAt(x - 1, y) && hasRefinedAt(x + 1, y)
  )
  return [...tiles, ...centres.map((tile) => ({ ...tile, size: REFINED_SIZE }))]
}

// Refined tiles are drawn over the others, so add a chart.js interaction mode that hits only the topmost tile.
Object.assign(Interaction.modes, {
  topmost: (...query: Parameters<InteractionModeFunction>) => Interaction.modes.point(...query).slice(-1)
})

/** Returns the nearest tile in a direction, preferring tiles in the same row or column. */
export function tileTowards(tiles: Tile[], from: Tile, { right, up }: Direction): Tile | undefined {
  const ahead = (tile: Tile): number => right * (tile.x - from.x) + up * (tile.y - from.y)
  const aside = (tile: Tile): number => Math.abs(up * (tile.x - from.x) + right * (tile.y - from.y))
  const distance = (tile: Tile): number => ahead(tile) + SIDESTEP_WEIGHT * aside(tile)
  return tiles
    .filter((tile) => ahead(tile) > 0)
    .sort((a, b) => distance(a) - distance(b))
    .at(0)
}

/** The topmost tile that shows this cell. */
export function findTile(tiles: Tile[], cell: CandidateResult): Tile | undefined {
  return tiles.findLast((tile) => sameCandidate(tile.cell.candidate, cell.candidate))
}

export function pixelBoxOf(
  { scales }: Chart,
  { x, y, size }: Tile
): { left: number; top: number; width: number; height: number } {
  const left = scales.x.getPixelForValue(x - size / 2)
  const top = scales.y.getPixelForValue(y + size / 2)
  return {
    left,
    top,
    width: scales.x.getPixelForValue(x + size / 2) - left,
    height: scales.y.getPixelForValue(y - size / 2) - top
  }
}

/** Writes each tile's text where it fits. If the narrowest tile has no room for a per cent sign, no tile shows one. */
function drawLabels(chart: Chart, tiles: Tile[]): void {
  const { ctx } = chart
  const narrowest = Math.min(...tiles.map((tile) => pixelBoxOf(chart, tile).width))
  const hasRoomForSign = ctx.measureText('100.0%').width < narrowest - 4
  for (const tile of tiles) {
    const { left, top, width, height } = pixelBoxOf(chart, tile)
    const text = hasRoomForSign ? tile.text : tile.text.replace('%', '')
    const fits = ctx.measureText(text).width < width - 2 && height > MIN_LABEL_HEIGHT
    if (!fits || findTile(tiles, tile.cell) !== tile) continue
    ctx.fillStyle = tile.textColour
    ctx.fillText(text, left + width / 2, top + height / 2)
  }
}

/** The frame has a halo in the surface's colour, so that it shows on any shade. */
function drawFrame(chart: Chart, tile: Tile | undefined, colour: string): void {
  if (!tile) return
  const { ctx } = chart
  const { left, top, width, height } = pixelBoxOf(chart, tile)
  ctx.strokeStyle = theme.value.surface
  ctx.lineWidth = 5
  ctx.strokeRect(left, top, width, height)
  ctx.strokeStyle = colour
  ctx.lineWidth = 2.5
  ctx.strokeRect(left, top, width, height)
}

/** A chart.js plugin that labels the tiles, and frames the best cell and the picked one. */
export function tileLabels(
  current: () => { tiles: Tile[]; best: CandidateResult | null; picked: CandidateResult }
): Plugin {
  return overlayPlugin((chart) => {
    const { tiles, best, picked } = current()
    drawLabels(chart, tiles)
    drawFrame(chart, findTile(tiles, picked), theme.value.text)
    if (best) drawFrame(chart, findTile(tiles, best), theme.value.classes[1])
  })
}

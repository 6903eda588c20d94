// The heat map's geometry and colours. Positions are indexes of the search's grid: a grid cell is two wide, a refined one one.
import { type Chart, Interaction, type InteractionModeFunction, type Plugin } from 'chart.js'
import { type CandidateResult, isScored, sameCandidate } from '#core/search/candidates'
import { gridIndexOf } from '#core/search/log-grid'
import type { Search } from '#core/search/record'
import { metrics } from '#core/tasks/metrics'
import { mix } from '#presentation/colours'
import { formatMetric } from '#presentation/metrics'
import { overlay } from '../../charts/chart-setup'
import { theme } from '../../charts/theme'

export interface Tile {
  cell: CandidateResult
  x: number
  y: number
  size: number
  fill: string
  textColour: string
  text: string
}

/** Where the colour is strong enough to need the surface's colour for its text. */
const STRONG = 0.7

/** From 0 to 1, by rank: the scores that matter differ by a point, and the worst by fifty. */
function strengths({ results, metric }: Search): Map<number, number> {
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const scores = [...new Set(results.filter(isScored).map(({ score }) => score))].sort(
    (a, b) => sign * (a - b)
  )
  return new Map(scores.map((score, rank) => [score, ((rank + 1) / scores.length) ** 2]))
}

export function shadeOf(strength: number): string {
  // Mid-tones suit neither colour of text, so the scale steps over them.
  return mix(
    theme.value.surface,
    theme.value.accent,
    strength < STRONG ? 0.06 + 0.66 * strength : 0.5 + 0.5 * strength
  )
}

/** In the order of drawing. The cell that was refined around is drawn small as well, among its neighbours. */
export function tilesOf(cells: CandidateResult[], search: Search): Tile[] {
  const { sunken, surface, text, muted } = theme.value
  const strengthOf = strengths(search)
  const tiles = cells.map((cell): Tile => {
    const { candidate, origin, score, flaw } = cell
    const strength = score === null || flaw ? undefined : strengthOf.get(score)
    return {
      cell,
      x: gridIndexOf(candidate.nu ?? candidate.cost),
      y: gridIndexOf(candidate.gamma ?? 1),
      size: origin === 'refined' ? 1 : 2,
      fill: strength === undefined ? sunken : shadeOf(strength),
      textColour: strength === undefined ? muted : strength < STRONG ? text : surface,
      text: flaw ?? (score === null ? '' : formatMetric(search.metric, score))
    }
  })
  const refined = tiles.filter(({ size }) => size === 1)
  const between = (tile: Tile): boolean =>
    [-1, 1].every((side) => refined.some(({ x, y }) => x === tile.x + side && y === tile.y))
  return [
    ...tiles,
    ...tiles.filter((tile) => tile.size === 2 && between(tile)).map((tile) => ({ ...tile, size: 1 }))
  ]
}

// Refined cells lie over the grid's, and the pointer means the one that it can see.
Object.assign(Interaction.modes, {
  topmost: (...query: Parameters<InteractionModeFunction>) => Interaction.modes.point(...query).slice(-1)
})

/** The nearest tile in a direction, keeping to the line where it can. */
export function tileTowards(tiles: Tile[], from: Tile, [across, up]: [number, number]): Tile | undefined {
  const ahead = (tile: Tile): number => across * (tile.x - from.x) + up * (tile.y - from.y)
  const distance = (tile: Tile): number =>
    ahead(tile) + 3 * Math.abs(up * (tile.x - from.x) + across * (tile.y - from.y))
  return tiles
    .filter((tile) => ahead(tile) > 0)
    .sort((a, b) => distance(a) - distance(b))
    .at(0)
}

export function tileOf(tiles: Tile[], cell: CandidateResult | null): Tile | undefined {
  return tiles.findLast((tile) => cell && sameCandidate(tile.cell.candidate, cell.candidate))
}

/** In pixels. */
export function boxOf(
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

/** Writes each score that fits, and frames the best and the picked cell. */
export function tileLabels(
  current: () => { tiles: Tile[]; best: CandidateResult | null; picked: CandidateResult }
): Plugin {
  return overlay((chart) => {
    const { ctx } = chart
    const { tiles, best, picked } = current()
    const narrowest = Math.min(...tiles.map((tile) => boxOf(chart, tile).width))
    const roomy = ctx.measureText('100.0%').width < narrowest - 4
    for (const tile of tiles) {
      const { left, top, width, height } = boxOf(chart, tile)
      const text = roomy ? tile.text : tile.text.replace('%', '')
      const fits = ctx.measureText(text).width < width - 2 && height > 11
      ctx.fillStyle = tile.textColour
      if (fits && tileOf(tiles, tile.cell) === tile) ctx.fillText(text, left + width / 2, top + height / 2)
    }
    const frame = (tile: Tile | undefined, colour: string): void => {
      if (!tile) return
      const { left, top, width, height } = boxOf(chart, tile)
      for (const [strokeStyle, lineWidth] of [
        [theme.value.surface, 5],
        [colour, 2.5]
      ]) {
        Object.assign(ctx, { strokeStyle, lineWidth }).strokeRect(left, top, width, height)
      }
    }
    frame(tileOf(tiles, picked), theme.value.text)
    frame(tileOf(tiles, best), theme.value.classes[1])
  })
}

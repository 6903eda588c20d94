// The search prepares its texts about a hundred times. It saves time by sampling rows, which cannot shorten a text.
import { MarginError } from '../../errors'
import { bracketed } from '../../formulas/tokens'
import { formatCount, quoted } from '../../phrases'
import type { FitSettings } from '../../settings/settings'
import { textFeatures } from '../../settings/text-defaults'
import { columnsNamed, hasLevels, type Table } from '../../table/table'

const MAX_MEAN_CHARACTERS = 20_000

/** Refuses a search on texts that are too long on average. */
export function checkTextLengths(table: Table, settings: FitSettings): void {
  for (const { name, levels } of columnsNamed(table, textFeatures(settings)).filter(hasLevels)) {
    const meanLength = levels.reduce((sum, text) => sum + text.length, 0) / levels.length
    if (meanLength <= MAX_MEAN_CHARACTERS) continue
    throw new MarginError(
      'too-large',
      `The texts of ${quoted(name)} have ${formatCount(Math.round(meanLength))} characters on average, ` +
        `but the search allows at most ${formatCount(MAX_MEAN_CHARACTERS)}. Fit one model without a search, ` +
        `or shorten them with the formula LEFT(${bracketed(name)}, ${MAX_MEAN_CHARACTERS}).`
    )
  }
}

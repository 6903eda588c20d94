import type { DatasetSummary } from '#contract/library'
import { quoted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { withSplitNames } from '#core/splits/split'
import { type Formula, tiedTo } from '#core/table/table'
import { useListing } from '../state/use-listing'
import { untilStarted } from '../model-state/until-started'
import { useFit } from '../model-state/use-fit'
import { act } from '../state/actions'
import { useColumnRenames } from '../state/column-renames'
import { versionKey } from '../state/dataset'

/** The part that a column had in the settings, under its new name. */
function renamed(settings: FitSettings, from: string, to: string): FitSettings {
  const { target, features, transforms, split, weightBy, tuned } = settings
  const rename = (name: string): string => (name === from ? to : name)
  return {
    ...settings,
    weightBy: weightBy && rename(weightBy),
    target: rename(target),
    features: features.map(rename),
    transforms: transforms.map((transform) => ({ ...transform, column: rename(transform.column) })),
    split: withSplitNames(split, rename),
    // A search's record counts only for its own target, and without it a tuned score would pass for a fair one.
    tuned: tuned && { ...tuned, rows: { ...tuned.rows, target: rename(tuned.rows.target) } }
  }
}

/**
 * Puts a formula in the place of another. Either may be null. A new column is ticked as a feature.
 * An undo gives the settings to go back to as `undone`.
 */
export function editFormula(
  dataset: DatasetSummary,
  formula: Formula | null,
  before: Formula | null,
  undone?: FitSettings | null
): Promise<void> {
  const fit = useFit(dataset)
  const listing = useListing(dataset)
  const renames = useColumnRenames(dataset)
  const name = quoted((formula ?? before)?.name ?? '')
  const [doing, done] = !formula
    ? ['Removing', 'Removed']
    : before
      ? ['Changing', 'Changed']
      : ['Adding', 'Added']
  return act({ key: versionKey(dataset.id), title: `${doing} the column ${name}` }, async ({ call }) => {
    const { settings } = fit
    const edits = [{ formula, replaces: before?.name ?? null }]
    const edit = (): Promise<unknown> => call('formula.edit', { datasetId: dataset.id, edits })
    const rename =
      formula && before && before.name !== formula.name ? { from: before.name, to: formula.name } : null
    await (rename ? renames.during(rename, edit) : edit())
    if (formula) renames.reuse(formula.name)
    await untilStarted(dataset)
    if (formula && settings) {
      const isTied = tiedTo(fit.columns, settings.target).includes(formula.name)
      const features = fit.settings?.features ?? []
      if (undone) fit.adopt(undone)
      else if (rename) fit.adopt(renamed(settings, rename.from, rename.to))
      else if (!before && !isTied && !features.includes(formula.name))
        fit.followData({ features: [...features, formula.name] })
      listing.wantedColumn = formula.name
    }
    const ticked =
      !before && formula && fit.settings?.features.includes(formula.name)
        ? ', and ticked it as a feature'
        : ''
    const message = `${done} the column ${name}${ticked}.`
    return undone === undefined
      ? [message, { label: 'Undo', run: () => editFormula(dataset, before, formula, settings) }]
      : message
  })
}

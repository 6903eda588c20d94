import type { DatasetSummary } from '#contract/library'
import { quoted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { type Formula, tiedTo } from '#core/table/table'
import { useListing } from './use-listing'
import { untilStarted } from '../fit/state/until-started'
import { useFit } from '../fit/state/use-fit'
import { act } from '../state/actions'
import { versionKey } from '../state/dataset'

/** The part that a column had in the settings, under its new name. */
function renamed(
  { target, features, transforms, split }: FitSettings,
  from: string,
  to: string
): Partial<FitSettings> {
  const rename = (name: string): string => (name === from ? to : name)
  return {
    target: rename(target),
    features: features.map(rename),
    transforms: transforms.map((transform) => ({ ...transform, column: rename(transform.column) })),
    split: split.by === 'random' ? split : { ...split, column: rename(split.column) }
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
  const [fit, listing] = [useFit(dataset), useListing(dataset)]
  const name = quoted((formula ?? before)?.name ?? '')
  const [doing, done] = !formula
    ? ['Removing', 'Removed']
    : before
      ? ['Changing', 'Changed']
      : ['Adding', 'Added']
  return act({ key: versionKey(dataset.id), title: `${doing} the column ${name}` }, async ({ call }) => {
    const { settings } = fit
    await call('formula.edit', {
      datasetId: dataset.id,
      edits: [{ formula, replaces: before?.name ?? null }]
    })
    await untilStarted(dataset)
    const ticking = (added: string): Partial<FitSettings> =>
      !settings || tiedTo(fit.columns, settings.target).includes(added)
        ? {}
        : { features: [...settings.features, added] }
    if (formula && settings) {
      fit.change(undone ?? (before ? renamed(settings, before.name, formula.name) : ticking(formula.name)))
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

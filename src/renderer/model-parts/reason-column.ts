import { useMemoize } from '@vueuse/core'
import type { ModelSummary } from '#contract/models'
import { nameShortener } from '#core/short-names'
import type { TableColumn } from '../ui/virtual-table'

const MAX_NAME_LENGTH = 24

/** Makes a table's column of reasons. The features' names are shortened, so that their values stay in view. */
export function reasonColumn(label: string, { features }: ModelSummary): TableColumn {
  const shorten = nameShortener(
    features.map(({ name }) => name),
    MAX_NAME_LENGTH
  )
  // The table formats its cells again at each scroll, and a model can have thousands of names.
  const shortenOnce = useMemoize(shorten)
  return { label, format: (cell) => (cell === null ? '–' : shortenOnce(String(cell))) }
}

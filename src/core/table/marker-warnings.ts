// A file marks its gaps alike in all its columns, so one note speaks for them all.
import { counted, quoted, quotedList } from '../phrases'
import type { WarningCode } from '../warning-codes'
import type { ColumnChoices, ReadWarning } from './read-options'

/** What one column holds of one kind of marker. */
export interface FoundMarkers {
  kind: keyof typeof KINDS
  cells: string[]
  count: number
  /** The column, with the choices that give the other reading. */
  otherwise: ColumnChoices
}

interface Words {
  code: WarningCode<'cells'>
  says(cells: string, count: string, several: boolean): string
  remedy(cells: string, several: boolean): string
}

const KINDS = {
  amongLevels: {
    code: 'gap-markers',
    says: (cells, count, several) =>
      `${cells} ${several ? 'were read as gaps' : 'was read as a gap'} (${count}).`,
    remedy: (_, several) => (several ? 'Keep them as values' : 'Keep it as a value')
  },
  notZero: {
    code: 'gap-markers',
    says: (cells, count, several) =>
      `${cells} ${several ? 'were read as gaps' : 'was read as a gap'}, not as zero (${count}).`,
    remedy: () => 'Read as categories'
  },
  code: {
    code: 'missing-codes',
    says: (cells, count, several) =>
      several
        ? `${cells} were read as missing, because they look like codes and lie far from the other values (${count}).`
        : `${cells} was read as missing, because it looks like a code and lies far from the other values (${count}).`,
    remedy: (_, several) => (several ? 'Keep them as numbers' : 'Keep it as a number')
  },
  word: {
    code: 'words-as-missing',
    says: (cells, count, several) =>
      `${cells} ${several ? 'were' : 'was'} read as missing, because the other cells are numbers (${count}).`,
    remedy: () => 'Read as categories'
  },
  limit: {
    code: 'limits',
    says: (cells, count) =>
      `values past a limit, such as ${cells}, were read as the limit itself (${count}).`,
    remedy: () => 'Read as categories'
  },
  zeroDash: {
    code: 'dash-as-zero',
    says: (_, count) => `a dash was read as 0, because it stands among amounts that are never 0 (${count}).`,
    remedy: () => 'Read it as missing'
  },
  missingDash: {
    code: 'dash-as-missing',
    says: (_, count) => `a dash was read as missing, not as 0 (${count}).`,
    remedy: () => 'Read it as 0'
  },
  farOut: {
    code: 'possible-gap-marker',
    says: (cells, count, several) =>
      several
        ? `${cells} lie far from the other values and may stand for gaps (${count}). They were read as numbers.`
        : `${cells} lies far from the other values and may stand for a gap (${count}). It was read as a number.`,
    remedy: (cells, several) => `Read ${cells} as ${several ? 'gaps' : 'a gap'}`
  }
} satisfies Record<string, Words>

/** Up to so many columns, each has a remedy of its own too. */
const FEW_COLUMNS = 3

export function markerWarnings(found: FoundMarkers[]): ReadWarning[] {
  // One number may be a code and another a true value, so those are judged apart.
  const groups = Map.groupBy(found, ({ kind, cells }) =>
    kind === 'farOut' || kind === 'code' ? `${kind} ${cells.join(' ')}` : kind
  )
  return [...groups.values()].map((group) => {
    const { code, says, remedy } = KINDS[group[0].kind]
    const markers = [...new Set(group.flatMap(({ cells }) => cells))]
    const cells = quotedList(markers)
    const several = markers.length > 1
    const columns = group.map(({ otherwise }) => otherwise)
    const count = group.reduce((sum, column) => sum + column.count, 0)
    const names = quotedList(
      columns.map(({ name }) => name),
      8
    )
    const alone = columns.length > 1 && columns.length <= FEW_COLUMNS ? columns : []
    return {
      code,
      message: `In ${names}, ${says(cells, counted(count, 'cell'), several)}`,
      remedies: [
        { label: remedy(cells, several), change: { columns } },
        ...alone.map((column) => ({ label: `Only in ${quoted(column.name)}`, change: { columns: [column] } }))
      ]
    }
  })
}

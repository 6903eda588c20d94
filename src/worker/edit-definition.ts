// Applies one of the user's edits to a dataset's files and steps.
import type { StepEdit } from '#contract/steps'
import { MarginError } from '#core/errors'
import { namesReadBy } from '#core/formulas/rename'
import { resolveName } from '#core/formulas/compile'
import { counted, quoted } from '#core/phrases'
import { badStep } from '#core/steps/context'
import { withCorrection } from '#core/steps/correct'
import { withStepReplaced } from '#core/steps/follow-renames'
import { referToRows } from '#core/steps/row-references'
import { type Step, stepsSchema } from '#core/steps/step'
import type { Formula } from '#core/table/table'
import { type Definition, sourcesOf } from '#library/definitions'
import { nameOfSource } from '#library/describe-dataset'
import type { JobContext } from './context'
import { openNewTable } from './new-table'
import { runDefinition } from './run-definition'
import { haveSameRows } from './same-rows'

type EditOf<Type extends StepEdit['type']> = Extract<StepEdit, { type: Type }>

export interface EditedDefinition {
  definition: Definition
  /** What the user did, as in "adding a step". */
  change: string
}

function itemAt<Item>(items: Item[], index: number): Item {
  if (index < items.length) return items[index]
  throw new MarginError('not-found', 'The dataset has changed in the meantime. Try again.')
}

async function putStep(
  context: JobContext,
  definition: Definition,
  edit: EditOf<'put'>
): Promise<EditedDefinition> {
  const { index, newTable } = edit
  const added = newTable && (await (await openNewTable(context, definition, newTable)).store())
  const tables = added ? [...definition.tables, added] : definition.tables
  const step = added && edit.step.kind === 'join' ? { ...edit.step, table: added.name } : edit.step
  if (index === null)
    return { definition: { tables, steps: [...definition.steps, step] }, change: 'adding a step' }
  itemAt(definition.steps, index)
  const steps = withStepReplaced(definition.steps, index, step)
  return { definition: { tables, steps }, change: `changing step ${index + 1}` }
}

/** Corrections that follow one another are gathered in one step. */
async function correctCells(
  context: JobContext,
  { tables, steps }: Definition,
  typedCells: Parameters<typeof withCorrection>[2][]
): Promise<Definition> {
  const last = steps.at(-1)
  const continues = last?.kind === 'correct' && !last.off
  const earlier = continues ? steps.slice(0, -1) : steps
  const { table } = await runDefinition(context, { tables, steps: earlier })
  let corrections = continues ? last.corrections : []
  for (const typed of typedCells) corrections = withCorrection(table, corrections, typed)
  const corrected: Step[] = corrections.length > 0 ? [...earlier, { kind: 'correct', corrections }] : earlier
  return { tables, steps: corrected }
}

/** Puts each formula after those that it reads. */
function inOrderOfUse(formulas: Formula[]): Formula[] {
  const names = formulas.map(({ name }) => name)
  const ordered = new Set<Formula>()
  function visit(formula: Formula): void {
    if (ordered.has(formula)) return
    const used = namesReadBy(formula.text).map((name) => resolveName(name, names))
    for (const other of formulas) if (other !== formula && used.includes(other.name)) visit(other)
    ordered.add(formula)
  }
  formulas.forEach(visit)
  return [...ordered]
}

function withFormulaSteps(steps: Step[], formulas: Formula[]): Step[] {
  let result = steps
  for (const formula of inOrderOfUse(formulas)) {
    const step: Step = { kind: 'formula', ...formula }
    const index = result.findLastIndex((other) => other.kind === 'formula' && other.name === formula.name)
    result = index < 0 ? [...result, step] : result.with(index, step)
  }
  return result
}

function removeFile({ tables, steps }: Definition, edit: EditOf<'remove-file'>): EditedDefinition {
  const table = itemAt(tables, edit.table)
  const removed = itemAt(sourcesOf(table), edit.file)
  const batches = table.batches
    .map((batch) => ({ ...batch, files: batch.files.filter((source) => source !== removed) }))
    .filter(({ files }) => files.length > 0)
  if (batches.length === 0) throw badStep('A table needs at least one file.')
  const definition = { tables: tables.with(edit.table, { ...table, batches }), steps }
  return { definition, change: `removing ${quoted(nameOfSource(removed))}` }
}

async function applyEdit(
  context: JobContext,
  definition: Definition,
  edit: StepEdit
): Promise<EditedDefinition> {
  const { tables, steps } = definition
  const withSteps = (newSteps: Step[], change: string): EditedDefinition => ({
    definition: { tables, steps: newSteps },
    change
  })
  switch (edit.type) {
    case 'put':
      return putStep(context, definition, edit)
    case 'select': {
      const { table } = await runDefinition(context, definition)
      const selected = [...new Set(edit.rows)].filter((row) => row >= 0 && row < table.rowCount)
      const step: Step = { kind: 'selection', keep: edit.keep, rows: referToRows(table, selected) }
      return withSteps([...steps, step], 'adding a step')
    }
    case 'remove':
      itemAt(steps, edit.index)
      return withSteps(steps.toSpliced(edit.index, 1), `removing step ${edit.index + 1}`)
    case 'switch': {
      const { off, ...step } = itemAt(steps, edit.index)
      const switched = steps.with(edit.index, edit.off ? { ...step, off: true } : step)
      return withSteps(switched, `switching step ${edit.index + 1} ${edit.off ? 'off' : 'on'}`)
    }
    case 'move':
      return withSteps(
        steps.toSpliced(edit.index, 1).toSpliced(edit.to, 0, itemAt(steps, edit.index)),
        `moving step ${edit.index + 1}`
      )
    case 'correct':
      return { definition: await correctCells(context, definition, [edit]), change: 'correcting a cell' }
    case 'label': {
      const cells = edit.labels.map((label) => ({
        ...label,
        column: edit.column,
        isChosenByModel: edit.areChosenByModel
      }))
      return {
        definition: await correctCells(context, definition, cells),
        change: `labelling ${counted(cells.length, 'row')}`
      }
    }
    case 'formulas':
      return withSteps(withFormulaSteps(steps, edit.formulas), 'adding a model’s formulas')
    case 'name-files': {
      const named = tables.with(edit.table, { ...itemAt(tables, edit.table), fileColumn: edit.column })
      const change = `${edit.column === null ? 'removing' : 'adding'} the column of file names`
      return { definition: { tables: named, steps }, change }
    }
    case 'remove-file':
      return removeFile(definition, edit)
  }
}

/** Applies an edit to one version's definition. */
export async function editDefinition(
  context: JobContext,
  versionId: number,
  edit: StepEdit
): Promise<EditedDefinition> {
  const edited = await applyEdit(context, context.library.datasets.definitionOf(versionId), edit)
  const checked = stepsSchema.safeParse(edited.definition.steps)
  if (!checked.success) throw badStep(checked.error.issues[0].message)
  return edited
}

/**
 * Returns the dataset's newest version, after checking that an edit which the user made on `seenId` means the same
 * there. An edit names rows and steps by their numbers.
 */
export function versionToEdit(context: JobContext, seenId: number, edit: StepEdit): number {
  const { datasets } = context.library
  const { versionId } = datasets.get(datasets.version(seenId).datasetId)
  if (versionId === seenId) return versionId
  const [seenKinds, kinds] = [seenId, versionId].map((id) =>
    datasets.definitionOf(id).steps.map(({ kind }) => kind)
  )
  const namesRows = edit.type === 'correct' || edit.type === 'label' || edit.type === 'select'
  const namesStep = 'index' in edit && edit.index !== null
  const hasMoved =
    (namesRows && !haveSameRows(context, seenId, versionId)) ||
    (namesStep && seenKinds.join() !== kinds.slice(0, seenKinds.length).join()) ||
    edit.type === 'remove-file'
  if (hasMoved) throw new MarginError('not-found', 'The dataset has changed in the meantime. Try again.')
  return versionId
}

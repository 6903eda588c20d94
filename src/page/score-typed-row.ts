// The form in which one row is typed, and its answer.
import { sourceColumns } from '#core/features/preparation'
import type { Model } from '#core/pipeline/model'
import { allRows } from '#core/table/table'
import { outputsOf } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { reasonCells } from '#operations/predict/reason-cells'
import { scoreTypedRow } from '#operations/predict/typed-row'
import { type FormField, formField } from '#presentation/form-fields'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { intervalName } from '#presentation/prediction-intervals'
import { element, failureNotice } from './elements'

export const REASON_COUNT = 3

function inputFor({ name, typical, hint, levels, isText }: FormField, index: number): HTMLLabelElement {
  const input = element(isText ? 'textarea' : 'input', { value: typical })
  const label = element(
    'label',
    {},
    element('span', {}, name),
    input,
    element('small', { className: 'muted' }, hint)
  )
  if (levels) {
    input.setAttribute('list', `levels-${index}`)
    label.append(
      element('datalist', { id: `levels-${index}` }, ...levels.map((value) => element('option', { value })))
    )
  }
  return label
}

function tile(label: string, value: string): HTMLElement {
  return element(
    'div',
    { className: 'tile' },
    element('small', { className: 'muted' }, label),
    element('b', {}, value)
  )
}

async function answerFor(model: Model, cells: string[]): Promise<HTMLElement[]> {
  const scored = await scoreTypedRow(model, cells, unattended)
  const { predictions } = scored
  const outputs = outputsOf(predictions, model.settings).map(({ name, role, value }) => {
    const cell = value(0)
    const format = role === 'probability' ? formatPercent : formatNumber
    return { name, role, text: typeof cell === 'number' ? format(cell) : cell }
  })
  const withRole = (wanted: string): typeof outputs => outputs.filter(({ role }) => role === wanted)

  const tiles = [tile('Prediction', outputs[0].text)]
  const [low, high] = withRole('range')
  if (model.range) tiles.push(tile(intervalName(model.range.share), `${low.text} to ${high.text}`))
  for (const { name, text } of withRole('probability'))
    tiles.push(tile(name.replace('probability_', 'Probability of '), text))

  const row = { table: scored.features(allRows(1)), predictions }
  const [reasons] = await reasonCells({ model, reasonCount: REASON_COUNT }, row, unattended)
  const reasonItems = reasons.filter((reason) => reason !== null).map((reason) => element('li', {}, reason))
  const parts: HTMLElement[] = [element('div', { className: 'tiles' }, ...tiles)]
  if (reasonItems.length > 0)
    parts.push(element('p', {}, 'The main reasons:'), element('ul', {}, ...reasonItems))
  const note = scored.note(0).text
  if (note) parts.push(element('p', { className: 'warning' }, `Note: ${note}`))
  return parts
}

export function typedRowSection(model: Model): HTMLElement {
  const fields = element(
    'div',
    { className: 'fields' },
    ...sourceColumns(model.preparation).map(formField).map(inputFor)
  )
  const answer = element('div', { className: 'answer', role: 'status' })
  let editCount = 0

  async function showAnswer(): Promise<void> {
    const edit = ++editCount
    const cells = Array.from(
      fields.querySelectorAll<HTMLInputElement>('input, textarea'),
      ({ value }) => value
    )
    const parts = await answerFor(model, cells).catch((error: unknown) => [failureNotice(error)])
    if (edit === editCount) answer.replaceChildren(...parts)
  }
  fields.oninput = showAnswer
  void showAnswer()
  return element(
    'section',
    { ariaLabel: 'One row' },
    element('h2', {}, 'One row'),
    element('div', { className: 'side-by-side' }, fields, answer)
  )
}

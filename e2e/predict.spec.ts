import { execSync } from 'node:child_process'
import { copyFileSync, existsSync, readFileSync } from 'node:fs'
import { EOL } from 'node:os'
import type { FitSettings } from '#core/settings/settings'
import { shellLine } from '#operations/shell-words'
import { button, command, expect, fitInput, launcher, showTab, type Margin, sample, test } from './harness'

const NEW_ROWS = [
  'tag;island;Bill length mm;body_mass_g;sex',
  '007;Anvers;39,1;3750;male',
  '=1+1;BISCOE;;4500;female',
  '010;Dream;52,2;4550;male',
  '011;Dream;36,0;3100;female'
].join('\r\n')
const features = ['island', 'bill_length_mm', 'body_mass_g']

const text = (path: string) => readFileSync(path, 'utf8')
/** Windows ends the clipboard's lines with CRLF. */
const clipboard = async (margin: Margin) =>
  (await margin.app.evaluate(({ clipboard }) => clipboard.readText())).replaceAll(EOL, '\n')

async function savedModel(margin: Margin, changes: Partial<FitSettings> = {}) {
  const dataset = await margin.importFile(sample('penguins.csv'), { gaps: ['3750'] })
  const { id } = await margin.call(
    'fit.run',
    await fitInput(margin, dataset, { target: 'sex', features, folds: 3, ...changes })
  )
  await margin.call('model.save', { modelId: id })
  await showTab(margin.page, 'Predict')
}

async function choose(margin: Margin, menu: string, item: string) {
  await margin.page.getByRole('button', { name: menu }).click()
  await margin.page.getByRole('menuitem', { name: item }).click()
}

async function saveAs(margin: Margin, name: string, start: () => Promise<void>): Promise<string> {
  await margin.dialogs.save(margin.file(name))
  await start()
  await expect(margin.page.getByText(`“${name}”.`)).toBeVisible({ timeout: 30_000 })
  return margin.file(name)
}

const exportRows = (margin: Margin, name: string, menu = 'Export predictions') =>
  saveAs(margin, name, () => choose(margin, menu, 'CSV…'))

function exportModel(margin: Margin, item: string, name: string): Promise<string> {
  return saveAs(margin, name, async () => {
    await choose(margin, 'Export model', item)
    await expect(margin.page.getByRole('dialog')).toContainText(
      item.startsWith('Report') ? 'names the columns' : 'rows of the training data'
    )
    await button(margin.page, 'Export…').click()
  })
}

test('a file is mapped, noted, listed, explained and exported, and the command agrees', async ({
  margin
}) => {
  const { page } = margin
  await savedModel(margin, { probability: true, cost: 2.5, classWeights: 'balanced' })
  const input = margin.file('new.csv', NEW_ROWS)
  await margin.dialogs.open(input)
  await button(page, 'Choose a file…').click()
  await expect(page.getByRole('alert')).toContainText('needs “bill_length_mm”')
  await button(page, 'Use “Bill length mm”').click()
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    '1 row with an unseen level, in “island”'
  )
  await expect(page.getByRole('group', { name: 'Accuracy', exact: true })).toBeVisible()

  await margin.dialogs.save(input)
  await choose(margin, 'Export predictions', 'CSV…')
  await expect(page.getByRole('alert')).toContainText('never overwrites')
  await button(page.getByRole('alert'), 'Dismiss').click()
  const exported = text(await exportRows(margin, 'scored.csv'))
  expect(exported).toContain(`\n'=1+1,BISCOE,,4500,female,`)

  const model = await exportModel(margin, 'Model file', 'exported.json')
  const map = '--map=bill_length_mm=Bill length mm'
  expect(command('predict', model, input, map).stdout).toBe(exported)

  await choose(margin, 'Export model', 'Copy as command')
  await expect.poll(() => clipboard(margin)).toMatch(/^margin train penguins.csv /)
  copyFileSync(sample('penguins.csv'), margin.file('penguins.csv'))
  const line = (await clipboard(margin)).replace('margin', () => shellLine([process.execPath, launcher]))
  execSync(line, { cwd: margin.folder, stdio: 'ignore' })
  const [again, original] = [margin.file('model.json'), model].map((path) => JSON.parse(text(path)))
  expect({ ...again.model, data: null, fitSeconds: 0 }).toEqual({
    ...original.model,
    data: null,
    fitSeconds: 0
  })
  expect(again.scores).toEqual(original.scores)

  await page.getByLabel('Which rows').selectOption({ label: 'Without a note' })
  await button(page, 'score').click()
  await expect(page.getByRole('rowheader')).toHaveText(['3', '4'])
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    'The scores are of the one listed row that has a known target and is new to the model'
  )
  await button(page, 'score').click()
  await expect(page.getByRole('rowheader')).toHaveText(['4', '3'])
  const getSystemLocale = await margin.app.evaluateHandle(({ app }) => app.getSystemLocale)
  for (const [region, score] of [
    ['de-DE', /\t-?\d,\d+\t/],
    ['C', /\t-?\d\.\d+\t/]
  ] as const) {
    await margin.app.evaluate(({ app }, region) => {
      app.getSystemLocale = () => region
    }, region)
    await button(page, 'Copy').click()
    await expect.poll(() => clipboard(margin)).toMatch(score)
  }
  await margin.app.evaluate(({ app }, original) => {
    app.getSystemLocale = original
  }, getSystemLocale)
  await expect
    .poll(() => clipboard(margin))
    .toMatch(/^tag\t.*\n011\tDream\t36\t3100\tfemale\tfemale\t.*\n010\t.*\n$/)
  const lines = exported.split('\n')
  expect(text(await exportRows(margin, 'listed.csv', 'Export as listed')).split('\n')).toEqual([
    lines[0],
    lines[4],
    lines[3],
    ''
  ])

  await page.getByRole('rowheader', { name: '4' }).click()
  await expect(page.getByRole('dialog')).toContainText(/Row 4 of new.csv\s*Predicted sex:\s*female/)
})

test('a model’s own rows are marked, and it leaves as a report and as a file that works without them', async ({
  margin
}) => {
  const { page } = margin
  await savedModel(margin)
  await page.getByLabel('The training rows, out of fold').check()
  await expect(page.getByRole('group', { name: 'Cross-validated accuracy' })).toBeVisible()
  const folds = text(await exportRows(margin, 'folds.csv'))
    .trim()
    .split('\n')
  expect(folds[0]).toMatch(/,prediction,score,note,split,row$/)
  expect(folds.slice(1).filter((line) => /,fold [123],\d+$/.test(line))).toHaveLength(266)
  await page.getByLabel('The held-out rows').check()
  await expect(page.getByRole('group', { name: 'Rows scored' })).toContainText('67')
  await page.getByLabel('A dataset in the library').check()
  await page.getByLabel('Dataset to score').selectOption({ label: 'penguins' })
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('flatter')

  expect(text(await exportModel(margin, 'Report as PDF', 'report.pdf'))).toMatch(/^%PDF[^]*\/Count [3-9]/)
  const model = await exportModel(margin, 'Model file', 'exported.json')
  await button(page, 'Actions for penguins').click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()

  await margin.dialogs.open(margin.file('cut.json', text(model).slice(0, 900)))
  await button(page, 'Import a model…').click()
  await expect(page.getByText('“cut.json” is damaged')).toBeVisible()
  await margin.dialogs.open(model)
  await button(page, 'Import a model…').click()
  await expect(page.getByRole('list', { name: 'Imported models' })).toContainText('predicts sex')
  await expect(page.getByRole('main')).toContainText('Held-out accuracy')

  await button(page, 'Paste rows…').click()
  await page.getByRole('textbox').fill(`${features.join('\t')}\nDream\t52.2\t4550`)
  await button(page, 'Score').click()
  await expect(page.getByRole('gridcell').first()).toHaveText('male')
  const score = await page.getByRole('gridcell').nth(1).innerText()
  await page.getByLabel('One row, typed in').check()
  for (const [at, value] of ['Dream', '52.2', '4550'].entries())
    await page.getByLabel(features[at], { exact: true }).and(page.locator('input')).fill(value)
  await expect(page.getByRole('group', { name: 'Score', exact: true })).toContainText(score)
})

test('the command exports, and refuses with the way out', async ({ unlaunched }) => {
  const model = unlaunched.file('model.json')
  const out = unlaunched.file('out.csv')
  command(
    'train',
    sample('penguins.csv'),
    '--target=sex',
    `--features=${features}`,
    '--folds=0',
    '--out',
    model
  )
  expect(command('export', model, '--format=sql', '--dialect=spark', '--table=a.b').stdout).toContain(
    'FROM `a`.`b` AS source'
  )
  expect(command('export', model, '--format=html', '--data', sample('penguins.csv')).stdout).toContain(
    'ROC curve'
  )

  const refused = command('predict', model, unlaunched.file('new.csv', NEW_ROWS), '--out', out)
  expect([refused.status, existsSync(out)]).toEqual([1, false])
  expect(refused.stderr).toContain(`--map ${shellLine(['bill_length_mm=Bill length mm'])}`)
})

test('SQL and ONNX say what their columns must hold, and the command writes the same', async ({ margin }) => {
  const { page } = margin
  await savedModel(margin)
  const model = await exportModel(margin, 'Model file', 'model.json')
  for (const [item, name, flag, says] of [
    ['SQL query', 'score.sql', '--note', '“bill_length_mm” and “body_mass_g” must hold numbers'],
    ['ONNX', 'model.onnx', '--doubles', '“island” must be spelt as in training']
  ]) {
    const written = await saveAs(margin, name, async () => {
      await choose(margin, 'Export model', item)
      await expect(page.getByRole('list', { name: 'Where it differs from Margin' })).toContainText(says)
      await page.getByRole('dialog').getByRole('checkbox').check()
      await button(page, 'Export…').click()
    })
    const again = margin.file(`again-${name}`)
    expect(command('export', model, '--out', again, flag).stderr).toContain(says)
    expect(readFileSync(again).equals(readFileSync(written))).toBe(true)
    command('export', model, '--out', again)
    expect(readFileSync(again).equals(readFileSync(written))).toBe(false)
  }
})

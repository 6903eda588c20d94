import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, sample, test } from './harness'

// These tests start the app in their own ways, or crash its page.
test.use({ ownApp: true })

test('a file on the command line, from a second launch or from the recent files opens its preview', async ({
  unlaunched
}) => {
  const margin = await unlaunched.launch(sample('iris.csv'))
  const dismiss = async (name: string) => {
    const preview = margin.page.getByRole('dialog', { name })
    await expect(preview).toBeVisible()
    await preview.getByRole('button', { name: 'Cancel' }).last().click()
    await expect(preview).toBeHidden()
  }
  await dismiss('iris.csv')

  const second = margin.file('R&D one.csv', 'x,y\n1,a\n')
  await promisify(execFile)(...margin.command('R&D one.csv'), { cwd: margin.folder })
  await dismiss('R&D one.csv')

  const bounds = await margin.app.evaluate(({ BrowserWindow, screen }) => {
    const [window] = BrowserWindow.getAllWindows()
    const area = screen.getPrimaryDisplay().workArea
    const width = Math.min(1200, area.width)
    const height = Math.min(760, area.height)
    const bounds = {
      x: area.x + Math.min(30, area.width - width),
      y: area.y + Math.min(40, area.height - height),
      width,
      height
    }
    window.setBounds(bounds)
    return bounds
  })
  await margin.restart()
  expect(
    await margin.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
  ).toEqual(bounds)
  await margin.menu(second)
  await dismiss('R&D one.csv')

  await margin.dialogs.press('Close')
  await margin.menu('About Margin')
  expect((await margin.dialogs.shown())[0].detail).toMatch(/MIT.*Palmer Station/s)
})

test('a crashed window comes back, with a notice and the library', async ({ margin }) => {
  await margin.importFile(sample('penguins.csv'))
  // Playwright gives up a page that has crashed, so main reads the new one.
  const inMain = (script: string) =>
    margin.app.evaluate(
      ({ BrowserWindow }, script) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(script),
      script
    )
  await margin.app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()))
  })
  await expect
    .poll(() => inMain('document.body.innerText'))
    .toMatch(/penguins.*stopped unexpectedly and was reloaded/s)
})

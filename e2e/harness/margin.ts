import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import type { ChosenFile } from '#contract/app'
import type { Reply } from '#contract/endpoint'
import type { EndpointName, Input, Output } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import { findElectron, sandboxSwitches } from '../../scripts/find-electron.js'
import { root } from '../../scripts/run.js'
import { Dialogs } from './dialogs'
import { ensureDisplay } from './display'
import { killProcess } from './processes'

export interface Look {
  width?: number
  height?: number
  scheme?: 'light' | 'dark'
}

/** The path of one of the samples that ship with Margin, such as "iris.csv". */
export const sample = (name: string): string => join(root, 'resources', 'samples', name)

export const USUAL_SIZE = { width: 1440, height: 900 }

/** Far from the numbers that the page gives its own requests. */
let requests = 1e9

/** The built app in real Electron, with a data folder of its own. */
export class Margin {
  /** Holds the data folder and a test's own files. `dispose` removes it. On macOS, `tmpdir` is behind a link. */
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'margin-test-')))
  readonly dataFolder = join(this.folder, 'data')
  /** Uncaught errors and console errors of the page, over all launches. */
  readonly errors: string[] = []
  // These four are new after each launch.
  app!: ElectronApplication
  page!: Page
  dialogs!: Dialogs
  /** Main's. On Windows, `app.process()` is the cmd.exe that started it. */
  pid!: number
  /** Resolves when main has ended. Null while the app is not running. */
  exited: Promise<unknown> | null = null

  constructor() {
    mkdirSync(this.dataFolder)
  }

  /** The program and words that start this app, on this data folder. */
  command(...words: string[]): [string, string[]] {
    return [findElectron().path, [root, ...sandboxSwitches(), `--user-data-dir=${this.dataFolder}`, ...words]]
  }

  /** Starts the app, at a file's import preview if one is given. */
  async launch(...words: string[]): Promise<this> {
    await ensureDisplay()
    const [executablePath, command] = this.command('--disable-gpu', ...words)
    const args = [
      ...['stub-dialogs.cjs', 'watch-requests.cjs', 'hold-files.cjs'].flatMap((file) => [
        '-r',
        join(import.meta.dirname, file)
      ]),
      ...command
    ]
    const { ELECTRON_RUN_AS_NODE, ...env } = process.env as Record<string, string>
    this.app = await _electron.launch({ executablePath, args, env, chromiumSandbox: true })
    const child = this.app.process()
    this.exited = new Promise((resolve) => child.once('exit', resolve)).then(() => (this.exited = null))
    this.dialogs = new Dialogs(this.app)
    this.app
      .context()
      .on('weberror', (failure) => this.errors.push(failure.error().stack ?? failure.error().message))
    this.app
      .context()
      .on('console', (message) => message.type() === 'error' && this.errors.push(message.text()))
    this.page = await this.app.firstWindow()
    await this.page.waitForURL(/^margin:/)
    this.pid = await this.app.evaluate(() => process.pid)
    const screen = await this.app.evaluate(({ screen }) => screen.getPrimaryDisplay().workAreaSize)
    // The tests are written for the window's usual size, which a small screen does not allow.
    if (screen.width < USUAL_SIZE.width || screen.height < USUAL_SIZE.height) await this.look(USUAL_SIZE)
    return this
  }

  /** Quits as a user would, if it is running. */
  async quit(): Promise<void> {
    const { exited } = this
    if (!exited) return
    await this.dialogs.agreeToQuit().catch(() => undefined)
    await this.app.close()
    await exited
  }

  /** Ends main at once, as a crash would. */
  async kill(): Promise<void> {
    const { exited } = this
    killProcess(this.pid)
    await exited
  }

  async restart(...words: string[]): Promise<this> {
    await this.quit()
    return this.launch(...words)
  }

  async dispose(): Promise<void> {
    await this.quit()
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 })
  }

  /** A path in the test's own folder. With content, the file is written. */
  file(name: string, content?: string | Uint8Array): string {
    const path = join(this.folder, name)
    if (content !== undefined) writeFileSync(path, content)
    return path
  }

  /** Makes a request through the page's real bridge, and gives the reply, failed or not. */
  request<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Reply<Output<Name>>> {
    const values: unknown[] = [++requests, name, input]
    return this.page.evaluate(
      async ([request, name, input]) =>
        [...(await (globalThis as any).margin.call(request, name, new Set([input])))][0],
      values
    )
  }

  /** Interrupts the latest request made with `request` or `call`. */
  interrupt(how: 'cancel' | 'stop'): Promise<void> {
    return this.page.evaluate((values) => (globalThis as any).margin.interrupt(...values), [requests, how])
  }

  async call<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const reply = await this.request(name, input)
    if (reply.ok) return reply.value
    throw new Error(`${name}: ${reply.failure.code}: ${reply.failure.message}`)
  }

  /** A handle on a file, as the open dialog gives it. */
  async choose(path: string): Promise<ChosenFile> {
    await this.dialogs.open(path)
    return (await this.call('app.chooseFile', { kind: 'table' }))!
  }

  /** A short cut past the preview, for tests of what comes after an import. */
  async importFile(path: string, options: Input<'dataset.import'>['options'] = {}): Promise<DatasetSummary> {
    const file = await this.choose(path)
    return this.call('dataset.import', {
      parts: [{ file: file.handle }],
      name: file.name.replace(/\..*$/, ''),
      options
    })
  }

  /** Clicks an item of the native menu, by its label. */
  menu(label: string): Promise<void> {
    return this.app.evaluate(({ Menu }, label) => {
      const items = [...Menu.getApplicationMenu()!.items]
      for (const item of items) {
        if (item.label.replace(/&(.)/g, '$1') === label) {
          item.click()
          return
        }
        items.push(...(item.submenu?.items ?? []))
      }
      throw new Error(`No menu item “${label}”`)
    }, label)
  }

  /** The window's latest requests, as main saw them. An outcome is "running", "done" or a failure's code. */
  requests(): Promise<{ name: string; outcome: string; started: number; milliseconds: number }[]> {
    const ask = () => this.app.evaluate(() => (globalThis as any).watchedRequests)
    // A collection of garbage in main can take the inspector's promise with it.
    return ask().catch(ask)
  }

  /** The ids of the utility processes that run jobs. */
  jobProcesses(): Promise<number[]> {
    return this.app.evaluate(({ app }) =>
      app.getAppMetrics().flatMap(({ name, pid }) => (name === 'Margin job' ? [pid] : []))
    )
  }

  log(): string {
    return readFileSync(join(this.dataFolder, 'logs', 'margin.log'), 'utf8')
  }

  /** The errors of the page and the defects in the log, over all launches. */
  faults(): string[] {
    const defects = this.app ? this.log().match(/^.*(Defect|Uncaught|Unhandled).*(\n {4}at .*)*/gm) : null
    return [...this.errors, ...(defects ?? [])]
  }

  /** Sets the size of the page and its colour scheme. */
  async look({ width, height, scheme }: Look): Promise<void> {
    if (scheme) await this.page.emulateMedia({ colorScheme: scheme })
    if (width && height) await this.page.setViewportSize({ width, height })
  }

  async screenshot(path: string, look: Look = {}): Promise<void> {
    await this.look(look)
    // Charts redraw a few frames after a change of size or colours.
    await this.page.waitForTimeout(400)
    await this.page.screenshot({ path })
  }
}

import { expect, test } from 'vitest'
import { downloadEnvironment, explainDownload } from './find-electron.js'
import { explainOldNode, root, signalsToPassOn } from './run.js'

test('the root has no last separator, which on Windows would escape a closing quote', () => {
  expect(root).not.toMatch(/[\\/]$/)
})

test('signals are passed on, except where that would kill', () => {
  expect(signalsToPassOn('darwin')).toEqual(expect.arrayContaining(['SIGINT', 'SIGTERM', 'SIGHUP']))
  expect(signalsToPassOn('win32')).toEqual([])
})

test('Electron’s download goes through the system’s proxy, or else npm’s', () => {
  const proxy = 'http://proxy.example:8080'
  const through = { ELECTRON_GET_USE_PROXY: '1', HTTPS_PROXY: proxy }
  expect(downloadEnvironment({ PATH: 'a' })).toEqual({ PATH: 'a' })
  expect(downloadEnvironment({ https_proxy: proxy, npm_config_proxy: 'other' })).toMatchObject(through)
  expect(downloadEnvironment({ npm_config_https_proxy: proxy })).toMatchObject(through)
})

test('a failed download names its cause and the way out', () => {
  const unzipper = 'Error: Cannot find native binding. npm has a bug\n    at binding.js'
  expect(explainDownload(unzipper, 'win32')).toMatch(/Visual C\+\+ Redistributable/)
  expect(explainDownload(unzipper, 'win32')).toMatch(/Smart App Control/)
  expect(explainDownload(unzipper, 'darwin')).not.toMatch(/Visual C|connection/)
  expect(explainDownload('TypeError: fetch failed\n    at node', 'win32')).toMatch(
    /\(TypeError: fetch failed\).*HTTPS_PROXY.*ELECTRON_MIRROR.*ELECTRON_OVERRIDE_DIST_PATH/
  )
})

test('a Node that is too old is named as the cause', () => {
  for (const version of ['16.20.2', '18.20.4', '20.18.0', '21.7.3', '22.11.0'])
    expect(explainOldNode(version)).toContain(`this is Node ${version}`)
  for (const version of ['20.19.0', '22.12.0', '23.0.0', '24.1.0']) expect(explainOldNode(version)).toBeNull()
})

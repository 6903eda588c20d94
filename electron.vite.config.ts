import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

const license = { fileName: 'licences.md' }

/** The development server injects styles and talks over a socket, which the page's policy forbids. */
const allowHotReload: Plugin = {
  name: 'allow-hot-reload',
  apply: 'serve',
  transformIndexHtml: (html) =>
    html.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'; connect-src 'self'")
}

export default defineConfig({
  main: {
    build: {
      // Libraries are bundled, so that the command starts fast. Only the native module stays outside.
      externalizeDeps: false,
      license,
      rolldownOptions: {
        external: ['better-sqlite3'],
        input: { index: 'src/main/index.ts', worker: 'src/worker/index.ts', cli: 'src/cli/index.ts' },
        // Node's cache of compiled code is keyed by path, so with fixed names a new build replaces the old entries.
        output: { chunkFileNames: 'chunks/[name].js', comments: false }
      }
    }
  },
  preload: {
    // A sandboxed preload script must be one CommonJS file.
    build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } }
  },
  renderer: {
    plugins: [vue(), allowHotReload],
    // The content security policy allows no fonts or scripts in data addresses.
    build: {
      assetsInlineLimit: 0,
      license,
      minify: true,
      chunkSizeWarningLimit: 2000,
      // These are CommonJS, which the bundler would keep even though the window calls none of it.
      rolldownOptions: { treeshake: { moduleSideEffects: [{ test: /@stdlib/, sideEffects: false }] } }
    }
  }
})

// The rules for all of the project's JavaScript. "make lint-js" runs them from the top of the checkout.
import js from '@eslint/js';
import globals from 'globals';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe', 'createContextualFragment', 'srcdoc'];

export default [
  js.configs.recommended,
  {
    rules: {
      'eqeqeq': 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-unused-vars': ['error', {varsIgnorePattern: '^_$'}],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['internal/view/page/**'],
    languageOptions: {globals: globals.browser},
    rules: {
      'no-new-func': 'error',
      'no-restricted-properties': ['error', ...markup.map(property => ({property, message: 'Text from a file is never markup.'}))],
    },
  },
  {files: ['internal/dev/**'], languageOptions: {globals: globals.nodeBuiltin}},
  {files: ['cmd/ksygen/**'], languageOptions: {sourceType: 'commonjs', globals: globals.node}},
];

// Lints the page's modules. `make lint` runs it.
const browser = `addEventListener AbortController atob Blob btoa CompressionStream confirm crypto DecompressionStream document
  DOMParser fetch File history indexedDB location navigator Path2D requestAnimationFrame ResizeObserver scrollTo scrollY
  innerHeight sessionStorage setTimeout TextDecoder TextEncoder URL`;
const rules = `eqeqeq no-const-assign no-dupe-keys no-eval no-implied-eval no-redeclare no-self-assign no-shadow no-undef
  no-unreachable no-unused-private-class-members no-var`;

export default [
  {
    files: ["src/service/page/*.js"],
    languageOptions: { globals: Object.fromEntries(browser.split(/\s+/).map((name) => [name, "readonly"])) },
    rules: {
      ...Object.fromEntries(rules.split(/\s+/).map((name) => [name, "error"])),
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];

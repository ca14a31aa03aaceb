import "../vendor/htmx/htmx.esm.min.js";

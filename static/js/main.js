// Every page works without these modules. They make the same things happen in place.

import "./clicks.js";
import "./ime.js";
import "./requests.js";
import "./history.js";
import "./lists.js";
import "./news.js";
import "./toggles.js";
import "./dialogs.js";
import "./composer.js";
import "./on-demand.js";
import "./times.js";
import "./keys.js";

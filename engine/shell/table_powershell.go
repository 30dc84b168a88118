package shell

// Of the names, those after "=" are programs that do the same, so that a rule about rm or curl holds here too.
// The last name is the one under which the walk acts a cmdlet out. A parameter that may also be given by its
// position is listed without a value, which leaves that among the operands.

const (
	commonParameters = "-WhatIf,-wi,--dry-run:data -Confirm -Verbose -Debug -ErrorAction,-ea= -WarningAction,-wa= " +
		"-ErrorVariable,-ev= -OutVariable,-ov= -ProgressAction= -InformationAction= -?,--help"
	itemParameters = "-Path -LiteralPath,-lp -Force,-f,--force -Recurse,-r,-R,--recursive -PassThru -Filter= " +
		"-Include= -Exclude= -Credential= -Stream= -Encoding= "
	webParameters = "-Uri -OutFile,-o,--output=write -InFile=read -Method,-X,--request= -Headers,-H,--header= " +
		"-Body,-d,--data= -ContentType= -TimeoutSec= -UseBasicParsing,-useb -SkipCertificateCheck,-k,--insecure"
)

var cmdlets = []program{
	{
		names: "Set-Location,sl,chdir,cd Push-Location,pushd Pop-Location,popd", options: itemParameters,
		traits: cmdlet | inShell, effect: ReadsOnly,
	},
	{names: "Write-Output,write,echo", options: "-InputObject -NoEnumerate", traits: cmdlet, effect: ReadsOnly},
	{
		names: "Write-Host=echo", options: "-Object -NoNewline -ForegroundColor= -BackgroundColor= -Separator=",
		traits: cmdlet, effect: ReadsOnly,
	},
	{names: "Get-Location,gl,pwd Join-Path", options: "-Path -ChildPath", traits: cmdlet, effect: ReadsOnly},
	{
		names:   "Get-ChildItem,gci,dir,ls Get-Item,gi",
		options: itemParameters + "-Depth= -Attributes= -File -Directory -Name", traits: cmdlet | lists,
		effect: ReadsOnly,
	},
	{
		names: "Get-Content,gc,type,cat Import-Csv,ipcsv Import-Clixml Format-Hex,fhx Get-FileHash", operands: "read",
		traits: cmdlet, effect: ReadsOnly,
		options: itemParameters + "-TotalCount,-Head,-First= -Tail,-Last= -ReadCount= -Delimiter= -Algorithm= -Raw",
	},
	{
		names: "Select-String,sls=grep", operands: "pattern read", traits: cmdlet, effect: ReadsOnly,
		options: "-Pattern=pattern -Path=read -LiteralPath,-lp=read -Context= -Include= -Exclude= -Encoding= " +
			"-InputObject=",
	},
	{
		names: "Set-Content,sc", options: itemParameters + "-Value=content -NoNewline", operands: "write content",
		traits: cmdlet | stores,
	},
	{
		names: "Add-Content,ac", options: itemParameters + "-Value=content -NoNewline", operands: "append content",
		traits: cmdlet | stores,
	},
	{
		names: "Out-File Tee-Object,tee", operands: "write data", traits: cmdlet | stores, effect: ReadsOnly,
		options: itemParameters + "-FilePath -Append:append,data -InputObject=content -Variable= -Width= -NoNewline",
	},
	{
		names: "Clear-Content,clc Export-Csv,epcsv Export-Clixml", options: itemParameters + "-Delimiter=",
		operands: "write", traits: cmdlet,
	},
	{
		names: "New-Item,ni=touch", options: itemParameters + "-Name=write -ItemType,-Type= -Value,-Target=",
		operands: "write", traits: cmdlet,
	},
	{names: "md,mkdir", options: itemParameters + "-Name", operands: "make", traits: cmdlet},
	{names: "Remove-Item,ri,del,erase,rd,rmdir,rm", options: itemParameters, operands: "delete", traits: cmdlet},
	{
		names: "Copy-Item,cpi,copy,cp", options: itemParameters + "-Destination=target", operands: "read target",
		traits: cmdlet,
	},
	{
		names: "Move-Item,mi,move,mv", options: itemParameters + "-Destination=target", operands: "delete target",
		traits: cmdlet,
	},
	{names: "Rename-Item,rni,ren=mv", options: itemParameters + "-NewName=", operands: "delete data", traits: cmdlet},
	{names: "Expand-Archive", options: itemParameters + "-DestinationPath=make", operands: "read make", traits: cmdlet},
	{names: "Compress-Archive", options: itemParameters + "-DestinationPath=write", operands: "read", traits: cmdlet},
	{
		names: "Invoke-WebRequest,iwr=curl Invoke-RestMethod,irm=curl", options: webParameters, traits: cmdlet,
		effect: ReadsOnly,
	},
	{
		names: "Invoke-Expression,iex=eval", options: "-Command", operands: "line",
		traits: cmdlet | inShell | readsScript | powerShell, effect: ReadsOnly,
	},
	{
		names: "Start-Process,saps,start", operands: "data", traits: cmdlet | launches | powerShell,
		options: "-FilePath -ArgumentList,-Args= -WorkingDirectory=dir -Verb= -WindowStyle= -Wait -NoNewWindow " +
			"-PassThru -RedirectStandardOutput=write -RedirectStandardError=write -RedirectStandardInput=read",
	},
	{names: "Stop-Process,spps,kill", options: "-Id -Name,-ProcessName= -Force", traits: cmdlet, effect: ReadsOnly},
	{
		// The commands of a block among their arguments are read by themselves.
		names: "Where-Object,where ForEach-Object,foreach,% Select-Object,select Sort-Object,sort " +
			"Measure-Object,measure Group-Object,group Format-Table,ft Format-List,fl Out-String Out-Null Out-Host " +
			"Write-Error Write-Warning Write-Verbose Test-Path Resolve-Path,rvpa Split-Path Get-Command,gcm " +
			"Get-Process,gps,ps Get-Date Get-Help Get-Member,gm Compare-Object,compare,diff ConvertFrom-Json " +
			"ConvertTo-Json Start-Sleep,sleep Measure-Command",
		traits: cmdlet, effect: ReadsOnly,
	},

	// Methods of .NET, by their class and name.
	{names: "file.writealltext file.writealllines", operands: "write content data", traits: stores},
	{names: "file.appendalltext file.appendalllines", operands: "append content data", traits: stores},
	{names: "file.readalltext file.readalllines file.readallbytes", operands: "read data", effect: ReadsOnly},
	{names: "file.delete directory.delete", operands: "delete data"},
}
